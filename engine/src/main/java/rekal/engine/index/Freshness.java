package rekal.engine.index;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.apiguardian.api.API;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.checkpoint.CommitQueue;
import rekal.engine.checkpoint.Journal;
import rekal.engine.checkpoint.UnreportedCommits;
import rekal.engine.checkpoint.WorkerFiles;
import rekal.index.lucene.IndexFolder;

/** Gives captures a moment to land before a command reads, so that it sees the commit just made. */
@API(status = INTERNAL)
public final class Freshness {
    private static final Duration CLOSING = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(1);

    /** By store, the thread that has emptied the queue and may still be closing the ledger. */
    private static final Map<Store, Thread> FINISHING = new ConcurrentHashMap<>();

    private Freshness() {}

    /** Lets a capture that a read started close the ledger, before the process ends. */
    public static void finish(Store store) {
        Thread draining = FINISHING.remove(store);
        try {
            if (draining != null) {
                draining.join(CLOSING);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** Waits for the queue to drain, doing the work if nobody else does. Returns a note if it did not. */
    public static Optional<String> awaitQueue(Repository repository) {
        Store store = Store.of(repository);
        CommitQueue queue = new CommitQueue(store);
        try {
            new UnreportedCommits(repository).queue();
        } catch (RekalException failure) {
            // A sandbox may refuse the write. The next command that can write queues them.
            return Optional.of("some commits may be waiting to be captured: " + RekalException.reason(failure));
        }
        if (queue.size() == 0) {
            return givenUp(queue);
        }
        Duration patience = repository.settings().patience();
        Thread draining = Thread.ofPlatform().daemon().name("drain").start(() -> {
            try {
                new Checkpointer(repository).drain(Progress.NONE);
            } catch (RuntimeException failure) { // The note below tells that commits are waiting.
                new Journal(store).log("cannot drain the queue: " + RekalException.reason(failure));
            }
        });
        long deadline = System.nanoTime() + patience.toNanos();
        while (queue.size() > 0
                && System.nanoTime() - deadline < 0
                && (draining.isAlive() || new WorkerFiles(store).pid().isPresent())) {
            LockSupport.parkNanos(POLL.toNanos());
        }
        int waiting = queue.size();
        if (waiting == 0) {
            FINISHING.put(store, draining);
        }
        return waiting == 0 ? givenUp(queue) : Optional.of(waiting + " commit(s) are still waiting to be captured.");
    }

    private static Optional<String> givenUp(CommitQueue queue) {
        long count = queue.givenUp();
        return count == 0
                ? Optional.empty()
                : Optional.of(count + " commit(s) could not be captured. 'rekal status' says why.");
    }

    /** Brings the index up to the ledger. Returns a note if it has to stay behind. */
    public static Optional<String> awaitIndex(Repository repository, Progress progress) {
        Store store = Store.of(repository);
        IndexFolder folder = new IndexFolder(store);
        if (folder.isCurrent()) {
            return Optional.empty();
        }
        String behind = "the newest captures may not be searchable yet";
        try {
            boolean closing = folder.isClosing();
            Optional<FileMutex.Held> lock = folder.stamp().isEmpty()
                    ? Optional.of(store.lock(Store.Lock.LEDGER).exclusive())
                    : store.lock(Store.Lock.LEDGER)
                            .tryExclusive(
                                    closing
                                            ? Duration.ZERO
                                            : repository.settings().patience());
            if (lock.isEmpty()) {
                return closing ? Optional.empty() : Optional.of(behind + ": a capture is running.");
            }
            try (FileMutex.Held _ = lock.get()) {
                IndexUpdater.catchUp(repository, progress);
            }
            return Optional.empty();
        } catch (RekalException failure) {
            return Optional.of(behind + ": " + RekalException.reason(failure));
        }
    }
}
