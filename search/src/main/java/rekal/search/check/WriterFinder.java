package rekal.search.check;

import com.carrotsearch.hppc.LongHashSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.session.Hashes;
import rekal.index.link.Attribution;
import rekal.index.link.EditCatalog;
import rekal.index.link.LineVariants;
import rekal.index.link.LineWeights;
import rekal.index.link.LinkedCommit;
import rekal.search.check.Landings.Landing;
import rekal.search.why.CodeWriter;

/** Finds the edits that wrote some lines of a change, by their hashes and those of their neighbours. */
final class WriterFinder {
    private static final int NEIGHBOURS = 3;

    /** The lines that an edit shares with a place must weigh so much, and the next if it was made to another file. */
    private static final double IN_THE_FILE = 0.7;

    private static final double ELSEWHERE = 2.5;

    /** An edit with this share of the best one's lines is as likely the writer. Of those the baseline's first has the reason. */
    private static final double AS_LIKELY = 0.5;

    private static final int MOST_ANCHORS = 4;

    /** Some lines of one version of a file. */
    record Place(String path, List<String> file, List<CodeLine> lines) {
        private Stream<String> around(CodeLine line) {
            return file
                    .subList(
                            Math.max(0, line.place() - NEIGHBOURS),
                            Math.min(file.size(), line.place() + NEIGHBOURS + 1))
                    .stream();
        }
    }

    /** A family's part in a place. Its edits are in order. */
    record Writer(int family, List<EditCatalog.Authored> edits, List<CodeLine> lines) {
        CodeWriter asCodeWriter() {
            return new CodeWriter(
                    family,
                    edits.stream()
                            .limit(MOST_ANCHORS)
                            .map(each -> new CodeWriter.Anchor(
                                    each.member().number(),
                                    each.edit().turn(),
                                    each.edit().time()))
                            .toList(),
                    null,
                    false);
        }
    }

    private final Map<String, long[]> hashes = new HashMap<>();
    private final Map<Long, List<EditCatalog.Authored>> writers;
    private final Function<EditCatalog.Authored, Landing> landings;
    private final long until;

    /** For lines that a change adds. The baseline lacks them, so it does not matter where an edit was committed. */
    WriterFinder(EditCatalog catalog, List<Place> places, long until) {
        this(catalog, _ -> Landing.UNCOMMITTED, places, until);
    }

    /** {@code places} are all that will be asked about. Edits after {@code until} do not count. */
    WriterFinder(
            EditCatalog catalog, Function<EditCatalog.Authored, Landing> landings, List<Place> places, long until) {
        this.landings = landings;
        this.until = until;
        LongHashSet wanted = new LongHashSet();
        for (Place place : places) {
            place.lines().stream()
                    .flatMap(place::around)
                    .filter(line -> LineWeights.weight(line) > 0)
                    .forEach(line -> wanted.addAll(hashes.computeIfAbsent(
                            line, _ -> LineVariants.hashes(place.path(), line).toArray())));
        }
        writers = catalog.writersOf(wanted);
    }

    /** The one that wrote most comes first. */
    List<Writer> of(Place place) {
        Map<Integer, Writer> found = new LinkedHashMap<>();
        for (CodeLine line : place.lines()) {
            writerOf(line, place).ifPresent(edit -> {
                Writer writer = found.computeIfAbsent(
                        edit.member().family(), family -> new Writer(family, new ArrayList<>(), new ArrayList<>()));
                writer.lines().add(line);
                if (!writer.edits().contains(edit)) {
                    writer.edits().add(edit);
                    writer.edits()
                            .sort(Comparator.comparingLong(each -> each.edit().time()));
                }
            });
        }
        return found.values().stream()
                .sorted(Comparator.comparingInt(writer -> -writer.lines().size()))
                .toList();
    }

    private Optional<EditCatalog.Authored> writerOf(CodeLine line, Place place) {
        // An edit's own hash code would go through all the work of its session.
        IdentityHashMap<EditCatalog.Authored, Double> support = new IdentityHashMap<>();
        editsOf(line.text()).filter(each -> each.edit().time() <= until).forEach(each -> support.put(each, 0d));
        if (!support.isEmpty()) {
            place.around(line)
                    .distinct()
                    .forEach(near -> editsOf(near)
                            .forEach(each ->
                                    support.computeIfPresent(each, (_, sum) -> sum + LineWeights.weight(near))));
        }
        support.entrySet()
                .removeIf(each -> each.getValue() < leastFor(each.getKey().edit(), place));
        List<EditCatalog.Authored> likely = likeliest(support);
        if (support.keySet().stream()
                        .map(each -> each.member().family())
                        .distinct()
                        .count()
                < 2) {
            // With no choice of family, git need not be asked.
            return likely.stream().findFirst();
        }
        return firstThatIs(Landing.IN_THE_BASELINE, likely)
                .or(() -> firstThatIs(Landing.UNCOMMITTED, likely))
                .or(() -> {
                    // Another branch may have written the whole file, and this one only the line.
                    support.keySet().removeIf(each -> landings.apply(each) != Landing.IN_THE_BASELINE);
                    return (support.isEmpty() ? likely : likeliest(support))
                            .stream().findFirst();
                });
    }

    /** The oldest first. */
    private static List<EditCatalog.Authored> likeliest(Map<EditCatalog.Authored, Double> support) {
        double best = support.values().stream().max(Double::compare).orElse(0d);
        return support.entrySet().stream()
                .filter(each -> each.getValue() >= AS_LIKELY * best)
                .map(Map.Entry::getKey)
                .sorted(Comparator.<EditCatalog.Authored>comparingLong(
                                each -> each.edit().time())
                        .thenComparingInt(each -> each.member().number())
                        .thenComparing(each -> each.edit().path()))
                .toList();
    }

    private Optional<EditCatalog.Authored> firstThatIs(Landing landing, List<EditCatalog.Authored> edits) {
        return edits.stream().filter(each -> landings.apply(each) == landing).findFirst();
    }

    /** An edit of one line has no neighbours to show. */
    private static double leastFor(CodeChanges.Edit edit, Place place) {
        if (!edit.path().equals(place.path())) {
            return ELSEWHERE;
        }
        return edit.lines().length == 1 ? IN_THE_FILE / 2 : IN_THE_FILE;
    }

    /** For a line that no edit wrote whole: the edit of its commit that wrote only a part of it, such as a value. */
    static List<Writer> ofAPart(Place place, LinkedCommit commit, EditCatalog catalog) {
        CodeLine line = place.lines().getFirst();
        return catalog.members().stream()
                .filter(member -> commit.of(member.family()).isPresent())
                .flatMap(member -> member.work().edits().stream()
                        .filter(edit -> edit.path().equals(place.path())
                                && edit.lines().length == 1
                                && Attribution.precedes(edit, commit)
                                && LineWeights.hasPart(Hashes.dense(line.text()), edit.lines()[0]))
                        .map(edit -> new Writer(
                                member.family(), List.of(new EditCatalog.Authored(member, edit)), List.of(line))))
                .limit(1)
                .toList();
    }

    private Stream<EditCatalog.Authored> editsOf(String line) {
        return Arrays.stream(hashes.getOrDefault(line, new long[0]))
                .mapToObj(hash -> writers.getOrDefault(hash, List.of()))
                .flatMap(List::stream);
    }
}
