package rekal.capture.ingest;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Repository;
import rekal.capture.ledger.FileState;
import rekal.capture.reader.AgentReader;
import rekal.capture.reader.Drift;
import rekal.capture.reader.FileStamp;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.Position;
import rekal.capture.session.Event;
import rekal.capture.session.Hashes;
import rekal.capture.session.Written;
import rekal.capture.store.Store;

/** Every project's transcripts as they are now, since any of them may edit this repository. Making one reads no conversation, and needs no lock. */
public final class Survey {
    /**
     * Where one agent's transcripts were looked for.
     *
     * @param transcripts how many of those there belong to the repository, as far as captures have seen
     */
    public record AgentFiles(String source, List<Path> folders, long transcripts) {}

    /** What one reader found in one of its folders. */
    private record Listing(AgentReader agent, Path folder, Findings findings) {}

    /** How many transcripts {@link #drift} may read, and how many bytes in all. */
    private static final int UNCOUNTED_FILES = 10;

    private static final long UNCOUNTED_BYTES = 16 << 20;

    private final CaptureContext capture;
    private final Places places;
    private final List<Listing> listings;
    private final List<Transcript> transcripts = new ArrayList<>();
    private @Nullable List<Listing> nearby;

    Survey(CaptureContext capture) {
        this.capture = capture;
        places = capture.places();
        listings = list(Stream.concat(places.workTrees().stream(), Stream.of(Folders.ANYWHERE))
                .toList());
        for (Listing listing : listings) {
            listing.findings()
                    .files()
                    .forEach(file -> transcripts.add(new Transcript(listing.agent(), file, capture.scrubber())));
        }
    }

    private List<Listing> list(Collection<Path> workTrees) {
        List<Listing> found = new ArrayList<>();
        for (AgentReader agent : capture.agents()) {
            for (Path folder : places.foldersOf(agent)) {
                Findings findings = new Findings();
                try {
                    agent.find(folder, workTrees, findings);
                } catch (RuntimeException | OutOfMemoryError | StackOverflowError failure) {
                    findings.unreadable(folder, failure);
                }
                found.add(new Listing(agent, folder, findings));
            }
        }
        return found;
    }

    /** Without what is filed under other projects, whose troubles are not this repository's. Listed only when there is trouble. */
    private Stream<Findings> nearby() {
        if (nearby == null) {
            nearby = list(places.workTrees());
        }
        return nearby.stream().map(Listing::findings);
    }

    /** Whether a transcript's place leaves it open that it was launched here or above. */
    boolean isNearby(Transcript transcript) {
        return nearby().flatMap(findings -> findings.files().stream())
                .anyMatch(file -> file.path().equals(transcript.path()));
    }

    public static Survey of(Repository repository, List<? extends AgentReader> agents) {
        return new Survey(CaptureContext.of(repository, agents));
    }

    List<Transcript> transcripts() {
        return transcripts;
    }

    /** The folders and databases that could not be looked into. */
    public List<String> problems() {
        return listings.stream()
                        .allMatch(listing -> listing.findings().problems().isEmpty())
                ? List.of()
                : nearby().flatMap(findings -> findings.problems().stream())
                        .map(capture.scrubber()::text)
                        .toList();
    }

    /** A problem for each folder that gains conversations which its reader does not find. This opens files, so no capture asks it. */
    public List<String> unreadStores() {
        return listings.stream()
                .filter(listing -> !listing.agent().writesInWorkTree()
                        && listing.findings().problems().isEmpty())
                .flatMap(listing -> new UnreadStores(listing.findings().files())
                                .in(listing.folder())
                                .map(file -> capture.scrubber().text(file.toString())
                                        + " has conversations that rekal does not find. The format of "
                                        + listing.agent().source() + " may have changed; a newer rekal may read it.")
                                .stream())
                .toList();
    }

    /**
     * What the repository's transcripts hold that their readers do not know.
     *
     * @param captured the paths that the ledger has a state for
     * @param states of those, the ones {@link FileState#withPossibleDrift with possible drift}
     */
    public DriftReport drift(Set<String> captured, Map<String, FileState> states) {
        SeenFiles seen = new SeenFiles(Store.of(capture.repository()), places.periods());
        DriftReport report = new DriftReport();
        List<Transcript> uncounted = new ArrayList<>();
        for (Transcript transcript : newestFirst()) {
            FileState state = states.get(transcript.name());
            if (state != null && state.position().cursor().isPresent()) {
                report.add(transcript, state.position().drift());
            } else if (state != null
                    || (!captured.contains(transcript.name()) && seen.isUndecided(transcript.path()))) {
                uncounted.add(transcript);
            }
        }
        // Drift can hide all of a transcript's words, or whose it is. No capture then keeps its counts.
        long bytesLeft = UNCOUNTED_BYTES;
        int filesLeft = UNCOUNTED_FILES;
        for (Transcript transcript : uncounted) {
            long size = transcript.file().stamp().size();
            if (filesLeft > 0 && size <= bytesLeft && (states.containsKey(transcript.name()) || isNearby(transcript))) {
                report.add(transcript, driftOf(transcript));
                bytesLeft -= size;
                filesLeft--;
            }
        }
        return report;
    }

    private List<Transcript> newestFirst() {
        return transcripts.stream()
                .sorted(Comparator.comparing(Transcript::modified).reversed())
                .toList();
    }

    private static List<Drift> driftOf(Transcript transcript) {
        try {
            return transcript
                    .agent()
                    .read(transcript.file(), Position.START, _ -> {})
                    .mapTexts(transcript.scrubber()::text)
                    .drift();
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError _) {
            // A capture reports that.
            return List.of();
        }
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
    public List<AgentFiles> agents(Set<String> captured) {
        return capture.agents().stream()
                .map(agent -> new AgentFiles(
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

    /** The transcript that a session began in, and the folder that it was launched in; empty where that is unknown. */
    public record Origin(Path transcript, String folder) {}

    /** Those of the files that a family was captured from which are still there. */
    public Stream<Path> pathsOf(Set<String> capturedFrom) {
        return transcripts.stream()
                .filter(transcript -> capturedFrom.contains(transcript.name()))
                .map(Transcript::path);
    }

    /** Those of the files that a session was captured from which are still there, and begin with that session. */
    public Stream<Origin> originsOf(String nativeId, Set<String> capturedFrom) {
        return transcripts.stream()
                .filter(transcript -> capturedFrom.contains(transcript.name()))
                .flatMap(transcript -> {
                    OwnershipProbe probe = new OwnershipProbe(places, transcript.created(), false);
                    Event.Launch launch = transcript.skim(probe) ? probe.first() : null;
                    return launch != null && launch.session().nativeId().equals(nativeId)
                            ? Stream.of(new Origin(transcript.path(), launch.folder()))
                            : Stream.empty();
                });
    }
}
