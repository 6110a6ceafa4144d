package rekal.capture.ingest;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.git.CommitPoint;
import rekal.capture.git.Repository;
import rekal.capture.ledger.FileState;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerOnDemand;
import rekal.capture.reader.AgentReader;
import rekal.capture.reader.FileStamp;
import rekal.capture.reader.Position;
import rekal.capture.reader.RecentHashes;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;

/**
 * One pass over the agents' folders, under the store's exclusive lock.
 *
 * <p>Each batch holds its files' new rows and cursors together, so a capture that dies at any moment loses and doubles
 * nothing. The ledger is not even opened when no transcript has changed.
 */
public final class Capture {
    /**
     * Why a capture runs.
     *
     * @param kind the name of its batches
     * @param commits oldest first; with none, no checkpoint is written
     * @param callers the environments whose agent folders to look in, beside those seen before
     * @param workTrees where the commits were made, which git may have forgotten since
     */
    public record Occasion(String kind, List<CommitPoint> commits, List<Environment> callers, List<Path> workTrees) {}

    /** A first capture of years of transcripts is cut into batches, so that its memory does not follow their size. */
    private static final int EVENTS_PER_BATCH = 20_000;

    private static final long CHARACTERS_PER_BATCH = 16 << 20;

    /** Files are read ahead while together they have fewer bytes than this. A larger one is read alone. */
    private static final long BYTES_AHEAD = 48 << 20;

    private static final int READERS = Math.min(4, Runtime.getRuntime().availableProcessors());
    private static final String TASK = "Capturing";

    private final CaptureContext shared;
    private final Occasion occasion;
    private final Instant now = Instant.now();
    private final Places places;
    private final Scrubber scrubber;
    private final SeenFiles seen;

    private final List<String> warnings = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();
    private final Set<String> grown = new HashSet<>();
    private List<Transcript> all = List.of();

    public Capture(Repository repository, List<? extends AgentReader> agents, Occasion occasion) {
        this.occasion = occasion;
        shared = CaptureContext.of(repository, agents, occasion.callers(), occasion.workTrees());
        places = shared.places();
        scrubber = shared.scrubber();
        seen = new SeenFiles(Store.of(repository), places.periods());
    }

    /** Captures. Call {@link #remember} once the ledger is closed. */
    public CaptureReport run(LedgerOnDemand ledger, Progress progress) {
        Survey survey = new Survey(shared);
        all = survey.transcripts();
        problems.addAll(survey.problems());
        BiConsumer<Transcript, String> onProblem = (transcript, problem) -> {
            if (concerns(transcript, survey)) {
                problems.add(problem);
            }
        };
        List<Transcript> changed = all.stream()
                .filter(transcript -> {
                    SeenFiles.Seen known = seen.get(transcript.path());
                    return known == null || !known.isCurrent(transcript.file().stamp());
                })
                .toList();
        if (!changed.isEmpty()) {
            Map<String, FileState> states = FileState.load(
                    ledger.get(), changed.stream().map(Transcript::name).toList());
            TranscriptSelection selection = new TranscriptSelection(shared, seen, now, onProblem);
            ingest(ledger.get(), selection.choose(all, changed, states), progress);
        }
        noteUnknown(survey);
        all.forEach(transcript ->
                seen.refusal(transcript.path()).ifPresent(problem -> onProblem.accept(transcript, problem)));
        FileMutex.requireInPlace();
        return new CaptureReport(
                grown.size(),
                List.copyOf(warnings),
                problems.stream().map(scrubber::text).toList());
    }

    /** Notes which transcripts the ledger now has, so that the next capture need not open them. */
    public void remember() {
        seen.save(all.stream().map(Transcript::path).toList());
    }

    /** Whether to report a problem with a transcript here. Problems with other projects' transcripts are left to them. */
    private boolean concerns(Transcript transcript, Survey survey) {
        SeenFiles.Seen known = seen.get(transcript.path());
        return (known != null && known.verdict() == SeenFiles.Verdict.OURS) || survey.isNearby(transcript);
    }

    /** One problem for each agent that has transcripts of which it knows nothing. */
    private void noteUnknown(Survey survey) {
        all.stream()
                .filter(transcript -> seen.isUnknown(transcript.path()) && concerns(transcript, survey))
                .collect(Collectors.groupingBy(
                        transcript -> transcript.agent().source(), TreeMap::new, Collectors.toList()))
                .forEach((source, files) -> problems.add("nothing that rekal knows is in "
                        + files.getLast().name() + (files.size() > 1 ? " and " + (files.size() - 1) + " more" : "")
                        + ". The format of " + source + " may have changed; a newer rekal may read it."));
    }

    /** Reads a few files ahead on other threads, and writes in the order given. */
    private void ingest(Ledger ledger, List<TranscriptSelection.Chosen> files, Progress progress) {
        BatchBuilder.Context context = shared.context(ledger, occasion.commits(), now, grown);
        BranchFiller branches = new BranchFiller(shared.repository(), places, occasion);
        long total = files.stream()
                .mapToLong(file -> file.transcript().file().stamp().size())
                .sum();
        long done = 0;
        List<TranscriptReading> readings = new ArrayList<>();
        int events = 0;
        long characters = 0;
        try (ExecutorService readers = Executors.newFixedThreadPool(READERS)) {
            Deque<TranscriptSelection.Chosen> waiting = new ArrayDeque<>(files);
            Deque<CompletableFuture<TranscriptReading>> ahead = new ArrayDeque<>();
            long bytesAhead = 0;
            while (!waiting.isEmpty() || !ahead.isEmpty()) {
                while (!waiting.isEmpty()
                        && ahead.size() < READERS * 16
                        && (ahead.isEmpty()
                                || bytesAhead + waiting.getFirst().transcript().weight() < BYTES_AHEAD)) {
                    TranscriptSelection.Chosen file = waiting.remove();
                    bytesAhead += file.transcript().weight();
                    ahead.add(CompletableFuture.supplyAsync(
                            () -> RecentHashes.during(
                                    shared.repository().caches(), () -> TranscriptReading.of(file, scrubber, branches)),
                            readers));
                }
                progress.report(TASK, done, total);
                TranscriptReading reading = ahead.remove().join();
                bytesAhead -= reading.chosen().transcript().weight();
                note(reading);
                readings.add(
                        readings.size() - (!readings.isEmpty() && reading.isOriginalOf(readings.getLast()) ? 1 : 0),
                        reading);
                done += reading.chosen().transcript().file().stamp().size();
                events += reading.events().size();
                characters += reading.weight();
                boolean full = events >= EVENTS_PER_BATCH || characters >= CHARACTERS_PER_BATCH;
                if (full || (ahead.isEmpty() && waiting.isEmpty())) {
                    FileMutex.requireInPlace();
                    BatchBuilder.build(context, readings)
                            .at(
                                    occasion.commits().isEmpty()
                                            ? null
                                            : occasion.commits().getLast().sha())
                            .commit(ledger, occasion.kind(), Instant.now());
                    if (full) {
                        ledger.trim();
                    }
                    readings.clear();
                    events = 0;
                    characters = 0;
                }
            }
        }
        progress.report(TASK, total, total);
    }

    private void note(TranscriptReading reading) {
        TranscriptSelection.Chosen chosen = reading.chosen();
        Transcript transcript = chosen.transcript();
        Position position = reading.position();
        seen.setRefusal(transcript.path(), reading.problem().filter(_ -> reading.refused()));
        if (position == null && !reading.refused()) {
            reading.problem().ifPresent(problems::add);
            seen.forget(transcript.path());
            return;
        }
        FileStamp stamp = transcript.file().stamp();
        seen.put(
                transcript.path(),
                new SeenFiles.Seen(
                        SeenFiles.Verdict.OURS,
                        stamp.isReliableAt(now) ? stamp : null,
                        requireNonNullElse(chosen.family(), ""),
                        chosen.subagent(),
                        Position.START));
        if (position != null) {
            seen.setUnknown(transcript.path(), position.isUnknown());
            warnings.addAll(position.lossesSince(TranscriptReading.start(chosen), transcript.name()));
        }
    }
}
