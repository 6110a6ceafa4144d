package rekal.engine;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Stream;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.policy.Retention;
import rekal.capture.session.Hashes;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.capture.store.UserState;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.checkpoint.CommitQueue;
import rekal.engine.checkpoint.Journal;
import rekal.engine.checkpoint.WorkerFiles;
import rekal.engine.copy.CopyWriter;
import rekal.engine.core.Engine;
import rekal.engine.core.Indexing;
import rekal.engine.integrity.Expiry;
import rekal.engine.integrity.ExpirySchedule;
import rekal.engine.integrity.Forgotten;
import rekal.engine.notes.AutoNotes;
import rekal.engine.search.Searcher;
import rekal.engine.setup.HookScript;
import rekal.engine.setup.KnownRepositories;
import rekal.engine.share.ShareRequests;
import rekal.engine.share.Sharing;
import rekal.search.SearchRequest;

/**
 * The services that a store's background process needs. {@code rekal worker} is built on these alone.
 *
 * <p>Such a process first {@link #claim claims} the store, and calls {@link #repair}. Whenever the {@link #queue} changes it calls {@link #drain}, then {@link #link},
 * and then {@link #embed} until that has no more to do. Now and then it calls {@link #expire}. Before it leaves it calls
 * {@link #withdraw}, closes its claim, and calls {@link #handOver}. A step that fails is logged and throws nothing, since nobody is there
 * to catch it.
 */
public final class Background {
    private final Repository repository;
    private final Store store;
    private final Engine engine;
    private final Indexing indexing;
    private volatile boolean cutShort;

    public Background(Engine engine) {
        this.engine = engine;
        repository = engine.requireLedger();
        store = engine.store();
        indexing = new Indexing(engine);
    }

    /** Leaves word of a worker that could not open its repository, in the store that it was started in. */
    public static void cannotStart(Environment environment, Throwable failure) {
        Store store = new Store(environment.folder());
        if (store.exists()) {
            new Journal(store).failed(RekalException.cannot("start the worker", failure));
            SafeFiles.delete(store.workerStarting());
        }
    }

    /** Where one process listens for all of a user's repositories. Processes that must not mix give different names. */
    public static Path hostSocket(Environment environment, String name) {
        return new UserState(environment.home())
                .privateFolder("workers")
                .resolve(Long.toHexString(Hashes.text(name)) + ".sock");
    }

    /** Makes this process the one that listens there, unless another is. Closing the result deletes the socket. */
    public static Optional<FileMutex.Held> claimHostSocket(Path socket) {
        return UserState.lockOf(socket).tryExclusive(Duration.ZERO).map(held -> () -> {
            try (held) {
                List.of(socket, Path.of(socket + UserState.LOCK)).forEach(SafeFiles::delete);
            }
        });
    }

    /** Whether {@code rekal stop} waits for this store's claim to be given up. */
    public boolean isStopped() {
        return Files.exists(store.workerStop());
    }

    /** Has {@link #link} give up, now and from now on. */
    public void cutShort() {
        cutShort = true;
    }

    /** Makes this process the store's one worker. Closing the result gives that up. */
    public Optional<FileMutex.Held> claim(long pid) {
        WorkerFiles files = new WorkerFiles(store);
        // A worker that has withdrawn holds the lock for a moment longer.
        Optional<FileMutex.Held> lock = store.lock(Store.Lock.WORKER).tryExclusive(Duration.ZERO);
        for (int tries = 0; lock.isEmpty() && tries < 100 && !files.isAnnounced(); tries++) {
            lock = store.lock(Store.Lock.WORKER).tryExclusive(Duration.ofMillis(100));
        }
        if (lock.isPresent()) {
            files.announce(pid);
        }
        return lock;
    }

    /** Brings what {@code init} set up to this version. Hold the claim. */
    public void repair() {
        new HookScript(store).refresh(repository.environment());
        Upkeep.atWorkerStart(repository).ifPresent(this::log);
        // It may have moved, or been set up before there was a list.
        if (Files.exists(store.hookScript())) {
            KnownRepositories.add(repository);
        }
    }

    /** Tells hooks that this process takes no more work. */
    public void withdraw() {
        new WorkerFiles(store).withdraw();
    }

    /** Starts the next worker, if commits came in while this one was leaving. */
    public void handOver() {
        if (hasQueue() && isWanted()) {
            new HookScript(store).wake(repository.environment());
        }
        // A remote is often added after the last commit. A store that is being deleted is left alone.
        if (isWanted()) {
            catchUpCopy();
        }
    }

    private void catchUpCopy() {
        new CopyWriter(repository).catchUp().ifPresent(this::log);
    }

    public ShareRequests shareRequests() {
        return new ShareRequests(repository, new Sharing(engine));
    }

    public AutoNotes notes() {
        return new AutoNotes(engine);
    }

    /** Where the launcher looks for the worker. */
    public Path socket() {
        return store.workerSocket();
    }

    /** The folder in which hooks leave the commits to capture. */
    public Path queue() {
        return store.queue();
    }

    /** Whether commits wait, or an agent's hook has asked for a capture. */
    public boolean hasQueue() {
        CommitQueue queue = new CommitQueue(store);
        return queue.size() > 0 || queue.isCaptureWanted();
    }

    /** Whether git is in a rebase or a series of picks, in any worktree, so that more commits are on their way. */
    public boolean isReplaying() {
        return repository.gitDirs().stream()
                .anyMatch(folder -> Stream.of("rebase-merge", "rebase-apply", "sequencer")
                        .map(folder::resolve)
                        .anyMatch(Files::exists));
    }

    /** Whether the store is still there, and still wants a background process. */
    public boolean isWanted() {
        try {
            return store.exists()
                    && Files.exists(store.hookScript())
                    && repository.settings().background();
        } catch (RekalException failure) {
            log("cannot read the settings: " + RekalException.reason(failure));
            return false;
        }
    }

    /** Opens the index and loads the model, so that the first search finds them ready. */
    public void warmUp() {
        try {
            new Searcher(engine.read(Progress.NONE)).search(SearchRequest.of("why was this changed"));
        } catch (RuntimeException failure) {
            log("cannot search: " + RekalException.reason(failure));
        }
        // The clone may have moved, or an earlier release may have written its ledger.
        catchUpCopy();
    }

    /** Captures the queued commits. Returns whether that worked. */
    public boolean drain() {
        try {
            new Checkpointer(repository).drain(Progress.NONE);
            CommitQueue queue = new CommitQueue(store);
            if (queue.isCaptureWanted()) {
                new Checkpointer(Repository.open(
                                queue.takeCaptureRequest(repository.environment()), repository.caches()))
                        .ifEnabled("watch", Progress.NONE);
            }
            return true;
        } catch (RuntimeException failure) {
            log("cannot drain the queue: " + RekalException.reason(failure));
            return false;
        }
    }

    /** Lets talk expire, if the user has agreed and enough is overdue. Returns false if it did not have to look at the ledger. */
    public boolean expire(Progress progress) {
        ExpirySchedule schedule = new ExpirySchedule(repository);
        try {
            Optional<Retention> period = schedule.agreedPeriod(Instant.now());
            if (period.isPresent() && schedule.isDue(period.get(), Instant.now())) {
                try {
                    Forgotten expired = new Expiry(repository).run(period.get().cutoff(Instant.now()), progress);
                    log(expired.turns() + " turn(s) older than " + period.get() + " have expired");
                } finally {
                    // The ledger may have lost the talk even if a copy or the index failed.
                    ShareRequests.askForAPush(repository);
                }
            }
            return period.isPresent();
        } catch (RuntimeException failure) {
            log("cannot expire talk: " + RekalException.reason(failure));
            return true;
        }
    }

    /** Links the new commits, counts what is left of each session's lines, and indexes the commits' messages and lines. */
    public void link() {
        Progress untilCutShort = (_, _, _) -> {
            if (cutShort) {
                throw new RekalException("the worker is leaving.");
            }
        };
        try {
            indexing.link(untilCutShort);
        } catch (RuntimeException failure) {
            log("cannot link commits: " + RekalException.reason(failure));
        }
        try {
            if (!cutShort) {
                indexing.indexCommits(untilCutShort);
            }
        } catch (RuntimeException failure) {
            log("cannot index commits: " + RekalException.reason(failure));
        }
    }

    /** Embeds for a moment, on threads from the factory. Returns whether there may be more to do. */
    public boolean embed(ThreadFactory threads) {
        try {
            return indexing.embedSlice(threads);
        } catch (RuntimeException failure) {
            log("cannot embed: " + RekalException.reason(failure));
            return false;
        }
    }

    public void log(String message) {
        new Journal(store).log(message);
    }
}
