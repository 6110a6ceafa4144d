package rekal.capture.ingest;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import rekal.capture.git.Repository;
import rekal.capture.reader.AgentReader;
import rekal.capture.reader.FileStamp;
import rekal.capture.reader.Findings;
import rekal.capture.session.Event;
import rekal.capture.session.Hashes;
import rekal.capture.session.Written;

/** The transcripts that may have to do with a repository, as they are now. Making one reads no conversation, and needs no lock. */
public final class Survey {
    /**
     * Where one agent's transcripts were looked for.
     *
     * @param transcripts how many of those there belong to the repository, as far as captures have seen
     */
    public record Agent(String source, List<Path> folders, long transcripts) {}

    private final Places places;
    private final List<Transcript> transcripts = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();

    Survey(Surroundings surroundings) {
        this(surroundings, surroundings.places().workTrees());
    }

    /** Of the transcripts that may have to do with some folders. */
    Survey(Surroundings surroundings, Collection<Path> workTrees) {
        places = surroundings.places();
        for (AgentReader agent : Agents.ALL) {
            Findings findings = new Findings();
            for (Path folder : places.foldersOf(agent)) {
                try {
                    agent.find(folder, workTrees, findings);
                } catch (RuntimeException | OutOfMemoryError | StackOverflowError failure) {
                    findings.unreadable(folder, failure);
                }
            }
            findings.files().forEach(file -> transcripts.add(new Transcript(agent, file, surroundings.scrubber())));
            findings.problems().stream().map(surroundings.scrubber()::text).forEach(problems::add);
        }
    }

    public static Survey of(Repository repository) {
        return new Survey(Surroundings.of(repository));
    }

    List<Transcript> transcripts() {
        return transcripts;
    }

    /** The folders and databases that could not be looked into. */
    public List<String> problems() {
        return problems;
    }

    /** By the name that the ledger has for a transcript, the files that hold its text. */
    public Map<String, List<Path>> files() {
        Map<String, List<Path>> files = new HashMap<>();
        transcripts.forEach(
                transcript -> files.put(transcript.name(), transcript.agent().filesOf(transcript.path())));
        return files;
    }

    public Map<Path, FileStamp> stamps() {
        return transcripts.stream()
                .collect(Collectors.toMap(
                        Transcript::path, transcript -> transcript.file().stamp(), (first, _) -> first));
    }

    /** {@code captured} are the paths that the ledger has a state for. */
    public List<Agent> agents(Set<String> captured) {
        return Agents.ALL.stream()
                .map(agent -> new Agent(
                        agent.source(),
                        List.copyOf(places.foldersOf(agent)),
                        transcripts.stream()
                                .filter(transcript ->
                                        transcript.agent().equals(agent) && captured.contains(transcript.name()))
                                .count()))
                .toList();
    }

    /**
     * By record key, the hashes of the written lines that a change alters. The ledger has only the hashes, so the
     * {@code captured} transcripts are read again.
     */
    public Map<UUID, Set<Long>> linesAlteredBy(UnaryOperator<String> change, Set<String> captured) {
        Map<UUID, Set<Long>> altered = new HashMap<>();
        BiConsumer<UUID, Written> check = (key, written) -> {
            String changed = change.apply(written.text());
            if (!changed.equals(written.text())) {
                Set<String> kept = changed.lines().collect(Collectors.toSet());
                written.text()
                        .lines()
                        .filter(line -> !kept.contains(line))
                        .forEach(line -> altered.computeIfAbsent(key, _ -> new HashSet<>())
                                .add(Hashes.line(line)));
            }
        };
        transcripts.stream()
                .filter(transcript -> captured.contains(transcript.name()))
                .forEach(transcript -> transcript.skim(event -> {
                    switch (event) {
                        case Event.ToolCall call ->
                            check.accept(call.key(), call.use().written());
                        case Event.ToolResult result -> check.accept(result.key(), result.written());
                        default -> {}
                    }
                }));
        return altered;
    }

    /** An agent's command to go on with a session, and the folder to run it in; empty where that is unknown. */
    public record Resumption(String command, String folder) {}

    /** Empty unless one of the files that the session was captured from is still there. */
    public Optional<Resumption> resumption(String nativeId, Set<String> capturedFrom) {
        for (Transcript transcript : transcripts) {
            if (capturedFrom.contains(transcript.name())) {
                Evidence evidence = new Evidence(places, transcript.file().created());
                if (!transcript.skim(evidence)) {
                    continue;
                }
                Event.Launch launch = evidence.first();
                Optional<String> command = transcript.agent().resumeCommand(transcript.path(), nativeId);
                if (launch != null && launch.session().nativeId().equals(nativeId) && command.isPresent()) {
                    return Optional.of(new Resumption(command.get(), launch.folder()));
                }
            }
        }
        return Optional.empty();
    }
}
