package rekal.engine.core;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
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

/**
 * Waits for captures to reach the ledger and the index of one store, and does the work if nobody else does. Each wait
 * returns a note for the user if it had to give up. Safe for many threads.
 */
final class CaptureWaiter implements AutoCloseable {
    private static final Duration CLOSING = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(1);
    private static final String INDEX_BEHIND = "the newest captures may not be searchable yet: ";

    private final Store store;
    private final CommitQueue queue;

    /** All requests share it, or each would leave a thread behind while another process holds the ledger. */
    private volatile @Nullable Thread lastDraining;

    CaptureWaiter(Store store) {
        this.store = store;
        queue = new CommitQueue(store);
    }

    boolean hasQueue() {
        return queue.size() > 0;
    }

    /** Waits for the queued commits, and for those that no hook has reported, at most {@code rekal.wait}. */
    Optional<String> awaitQueue(Repository repository) {
        return afterDraining(repository, () -> drainPatiently(repository));
    }

    /** As {@link #awaitQueue}, however long it takes. */
    Optional<String> drainQueue(Repository repository) {
        return afterDraining(repository, () -> drain(repository));
    }

    private Optional<String> afterDraining(Repository repository, Runnable draining) {
        try {
            new UnreportedCommits(repository).queue();
        } catch (RekalException failure) {
            // A sandbox may refuse the write. The next command that can write queues them.
            return Optional.of("some commits may be waiting to be captured: " + RekalException.reason(failure));
        }
        if (hasQueue()) {
            draining.run();
            int waiting = queue.size();
            if (waiting > 0) {
                return Optional.of(waiting + " commit(s) are still waiting to be captured.");
            }
        }
        long givenUp = queue.givenUp();
        return givenUp == 0
                ? Optional.empty()
                : Optional.of(givenUp + " commit(s) could not be captured. 'rekal status' says why.");
    }

    private void drainPatiently(Repository repository) {
        long deadline = System.nanoTime() + repository.settings().patience().toNanos();
        Thread before = lastDraining;
        Thread draining = drainInBackground(repository);
        boolean mayHaveMissedSome = draining.equals(before);
        while (hasQueue() && System.nanoTime() - deadline < 0) {
            if (!draining.isAlive() && mayHaveMissedSome) {
                // That thread had listed the queue before this request came.
                draining = drainInBackground(repository);
                mayHaveMissedSome = false;
            } else if (!draining.isAlive() && new WorkerFiles(store).pid().isEmpty()) {
                return;
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    private synchronized Thread drainInBackground(Repository repository) {
        Thread draining = lastDraining;
        if (draining == null || !draining.isAlive()) {
            draining = Thread.ofPlatform().daemon().name("drain").start(() -> drain(repository));
            lastDraining = draining;
        }
        return draining;
    }

    private void drain(Repository repository) {
        try {
            new Checkpointer(repository).drain(Progress.NONE);
        } catch (RuntimeException failure) {
            // The caller's note tells that commits are still waiting.
            new Journal(store).log("cannot drain the queue: " + RekalException.reason(failure));
        }
    }

    /** Brings the index up to the ledger. */
    Optional<String> awaitIndex(Repository repository, Progress progress) {
        IndexFolder folder = new IndexFolder(store);
        if (folder.isCurrent()) {
            return Optional.empty();
        }
        try {
            // A capture that is only closing the ledger has indexed everything already.
            boolean closing = folder.isClosing();
            Duration patience = closing ? Duration.ZERO : repository.settings().patience();
            Optional<FileMutex.Held> lock = folder.stamp().isEmpty()
                    ? Optional.of(store.lock(Store.Lock.LEDGER).exclusive())
                    : store.lock(Store.Lock.LEDGER).tryExclusive(patience);
            if (lock.isEmpty()) {
                return closing ? Optional.empty() : Optional.of(INDEX_BEHIND + "a capture is running.");
            }
            try (FileMutex.Held _ = lock.get()) {
                IndexUpdater.catchUp(repository, progress);
            }
            return Optional.empty();
        } catch (RekalException failure) {
            return Optional.of(INDEX_BEHIND + RekalException.reason(failure));
        }
    }

    /** Lets a capture that a read started close the ledger, before the process ends. */
    @Override
    public void close() {
        Thread draining = lastDraining;
        try {
            if (draining != null && !hasQueue()) {
                draining.join(CLOSING);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
