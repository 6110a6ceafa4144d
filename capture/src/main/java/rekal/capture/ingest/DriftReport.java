package rekal.capture.ingest;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import rekal.capture.reader.Drift;
import rekal.capture.reader.Unknown;

/** The drift of a repository's transcripts, summed for each agent. */
public final class DriftReport {
    /**
     * One thing that an agent's reader does not know. It names no file, and has no words of a conversation.
     *
     * @param versions of the agent, newest transcript first
     * @param matters whether a turn or an edit may have been lost by it
     * @param shape the type at each path, in one of them
     */
    public record Entry(
            String source,
            List<String> versions,
            String what,
            long count,
            int transcripts,
            boolean matters,
            List<Field> shape) {}

    public record Field(String path, String type) {}

    private record Sighting(String transcript, Drift drift) {}

    private static final int NAMED = 3;

    private final Map<String, List<Sighting>> bySource = new TreeMap<>();

    DriftReport() {}

    /** Add the newest transcript first. */
    void add(Transcript transcript, List<Drift> drifts) {
        drifts.forEach(drift -> bySource.computeIfAbsent(transcript.agent().source(), _ -> new ArrayList<>())
                .add(new Sighting(transcript.name(), drift)));
    }

    /** For a bug report: by agent, and then what matters first. */
    public List<Entry> entries() {
        return bySource.entrySet().stream()
                .flatMap(agent -> entries(agent.getKey(), agent.getValue(), Unknown::publicDescription).stream())
                .toList();
    }

    /** One for each agent that may have lost something. */
    public List<String> problems() {
        List<String> problems = new ArrayList<>();
        bySource.forEach((source, all) -> {
            List<Sighting> mattering =
                    all.stream().filter(sighting -> sighting.drift().matters()).toList();
            if (!mattering.isEmpty()) {
                problems.add(problem(source, mattering));
            }
        });
        return problems;
    }

    private static String problem(String source, List<Sighting> sightings) {
        List<String> what = entries(source, sightings, Unknown::description).stream()
                .map(entry -> entry.what() + " (" + entry.count() + ")")
                .toList();
        List<String> files =
                sightings.stream().map(Sighting::transcript).distinct().toList();
        return (source + " " + first(NAMED, versions(sightings))).strip() + " wrote what rekal does not read: "
                + first(NAMED, what) + ", in " + first(1, files)
                + ". Turns or edits may be missing. Upgrade rekal, or report what 'rekal status --shapes' prints.";
    }

    private static String first(int most, List<String> all) {
        return String.join(", ", all.subList(0, Math.min(most, all.size())))
                + (all.size() > most ? " and " + (all.size() - most) + " more" : "");
    }

    private static List<Entry> entries(String source, List<Sighting> sightings, Function<Unknown, String> wording) {
        return sightings.stream()
                .collect(Collectors.groupingBy(
                        sighting -> sighting.drift().unknown(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(same -> entry(source, same, wording))
                .sorted(Comparator.comparing((Entry entry) -> !entry.matters())
                        .thenComparingLong(entry -> -entry.count()))
                .toList();
    }

    private static Entry entry(String source, List<Sighting> same, Function<Unknown, String> wording) {
        Drift example = same.stream()
                .map(Sighting::drift)
                .filter(Drift::matters)
                .findFirst()
                .orElse(same.getFirst().drift());
        return new Entry(
                source,
                versions(same),
                wording.apply(example.unknown()),
                same.stream().mapToLong(sighting -> sighting.drift().count()).sum(),
                same.size(),
                example.matters(),
                example.shape().entrySet().stream()
                        .map(field -> new Field(field.getKey(), field.getValue()))
                        .toList());
    }

    private static List<String> versions(List<Sighting> sightings) {
        return sightings.stream()
                .map(sighting -> sighting.drift().version())
                .filter(version -> !version.isEmpty())
                .distinct()
                .toList();
    }
}
