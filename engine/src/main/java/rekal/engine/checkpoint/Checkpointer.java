package rekal.engine.checkpoint;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.agents.Agents;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.CommitPoint;
import rekal.capture.git.Repository;
import rekal.capture.ingest.Capture;
import rekal.capture.ingest.CaptureReport;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.LedgerOnDemand;
import rekal.capture.redact.ForgottenSecrets;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.copy.CopyWriter;
import rekal.index.lucene.IndexFolder;
import rekal.index.lucene.Indexer;

/** Captures, then indexes and copies, under the store's lock. Any number may be started at once; they take turns. */
public final class Checkpointer {
    private final Repository repository;
    private final Store store;
    private final CommitQueue queue;
    private final Journal journal;
    private final boolean copies;

    public Checkpointer(Repository repository) {
        this(repository, true);
    }

    /** Without {@code copies}, the caller sees to it that {@link CopyWriter#catchUp} follows. */
    public Checkpointer(Repository repository, boolean copies) {
        this.repository = repository;
        this.copies = copies;
        store = Store.of(repository);
        queue = new CommitQueue(store);
        journal = new Journal(store);
    }

    private CaptureReport withoutCommit(String kind, Progress progress) {
        return locked(() -> {
            new UnreportedCommits(repository).queue();
            List<CommitQueue.Entry> entries = queue.take(false);
            return capture(repository, entries.isEmpty() ? kind : "checkpoint", commitsOf(entries), entries, progress);
        });
    }

    /** Captures new turns, and ties them to a commit only if one is queued. {@code kind} names the batches. Empty while capture is paused. */
    public Optional<CaptureReport> ifEnabled(String kind, Progress progress) {
        return repository.settings().enabled() ? Optional.of(withoutCommit(kind, progress)) : Optional.empty();
    }

    /** Captures at the caller's HEAD, after any queued commits, those that were set aside too. Empty while capture is paused. */
    public Optional<CaptureReport> atHead(Progress progress) {
        if (!repository.settings().enabled()) {
            return Optional.empty();
        }
        return Optional.of(locked(() -> {
            Optional<CommitPoint> current = repository.head(Instant.now());
            new UnreportedCommits(repository)
                    .queueAllBut(current.map(CommitPoint::sha).orElse(""));
            List<CommitQueue.Entry> entries = queue.take(true);
            List<CommitPoint> commits = new ArrayList<>(commitsOf(entries));
            current.filter(head -> commits.isEmpty() || !commits.getLast().sha().equals(head.sha()))
                    .ifPresent(commits::add);
            return capture(repository, "checkpoint", commits, entries, progress);
        }));
    }

    /** Captures at all queued commits, in one pass. */
    public CaptureReport drain(Progress progress) {
        return locked(() -> {
            // Before the queue is emptied, since its entries tell which commits the hooks have reported.
            new UnreportedCommits(repository).queue();
            List<CommitQueue.Entry> entries = queue.take(false);
            if (entries.isEmpty()) {
                return CaptureReport.NOTHING;
            }
            return capture(null, "checkpoint", commitsOf(entries), entries, progress);
        });
    }

    private static List<CommitPoint> commitsOf(List<CommitQueue.Entry> entries) {
        return entries.stream().map(CommitQueue.Entry::commit).toList();
    }

    private CaptureReport locked(Supplier<CaptureReport> work) {
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive()) {
            return work.get();
        }
    }

    /** With no caller, the capture runs as the last committer would have run it. */
    private CaptureReport capture(
            @Nullable Repository caller,
            String kind,
            List<CommitPoint> commits,
            List<CommitQueue.Entry> entries,
            Progress progress) {
        IndexFolder index = new IndexFolder(store);
        List<String> warnings = new ArrayList<>();
        try {
            Repository viewpoint = caller == null ? viewpointOf(entries.getLast()) : caller;
            Capture capture = prepare(viewpoint, kind, commits, entries);
            CopyWriter copy = new CopyWriter(viewpoint);
            new ForgottenSecrets(store, repository.environment().home()).vouch();
            CaptureReport report;
            boolean indexed;
            try (LedgerOnDemand ledger = new LedgerOnDemand(store)) {
                report = capture.run(ledger, progress);
                journal.succeeded(report);
                warnings.addAll(report.warnings());
                indexed = !index.isCurrent() && index(ledger, progress, warnings);
                // Searches wait for an empty queue. The turns are indexed, so they need not wait for the ledger too.
                queue.remove(entries);
                ledger.ifOpen().ifPresent(new ChainHead(repository)::advance);
                if (copies) {
                    ledger.ifOpen().ifPresent(copy::follow);
                }
            }
            if (copies) {
                copy.catchUp().ifPresent(journal::log);
            }
            capture.remember();
            if (indexed) {
                index.markCurrent();
            }
            return new CaptureReport(report.sessions(), warnings, report.problems());
        } catch (RuntimeException failure) {
            journal.failed(failure);
            queue.failed(entries);
            throw failure;
        } catch (OutOfMemoryError | StackOverflowError | LinkageError error) {
            RekalException failure = RekalException.cannot("capture", error);
            journal.failed(failure);
            queue.failed(entries);
            throw failure;
        }
    }

    private Capture prepare(
            Repository viewpoint, String kind, List<CommitPoint> commits, List<CommitQueue.Entry> entries) {
        List<Environment> callers = Stream.concat(
                        Stream.of(viewpoint.environment()), entries.stream().map(this::environmentOf))
                .distinct()
                .toList();
        List<Path> workTrees = entries.stream()
                .map(entry -> Path.of(entry.workTree()))
                .filter(Path::isAbsolute)
                .distinct()
                .toList();
        return new Capture(viewpoint, Agents.ALL, new Capture.Occasion(kind, commits, callers, workTrees));
    }

    /** Returns whether it worked. If not, the capture still stands. */
    private boolean index(LedgerOnDemand ledger, Progress progress, List<String> warnings) {
        Indexer indexer = new Indexer(repository, ledger.get());
        try {
            indexer.catchUp(progress);
            new IndexFolder(store).markClosing();
            return true;
        } catch (RuntimeException | OutOfMemoryError failure) {
            warnings.add(
                    RekalException.reason(failure) + ". The sessions are captured, and the next run indexes them.");
            journal.log(warnings.getLast());
            return false;
        }
    }

    private Repository viewpointOf(CommitQueue.Entry entry) {
        Environment environment = environmentOf(entry);
        Path workTree = Path.of(entry.workTree());
        try {
            Repository opened = Repository.open(environment.in(workTree), repository.caches());
            if (opened.commonDir().equals(repository.commonDir())) {
                return opened;
            }
        } catch (RekalException _) {
            // The worktree has been moved or removed since.
        }
        return repository.withoutWorkTree(environment);
    }

    private Environment environmentOf(CommitQueue.Entry entry) {
        Map<String, String> variables = new HashMap<>(repository.environment().variables());
        variables.putAll(entry.variables());
        variables.compute(
                "HOME",
                (_, home) -> home == null || home.isEmpty()
                        ? repository.environment().home().toString()
                        : home);
        return new Environment(
                entry.workTree().startsWith("/") ? Path.of(entry.workTree()) : repository.commonDir(), variables);
    }
}
