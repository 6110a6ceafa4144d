package rekal.engine.core;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.RefWatch;
import rekal.capture.git.Repository;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.checkpoint.WorkerFiles;
import rekal.index.message.MessageIndex;
import rekal.index.message.MessageSnapshot;

/** Keeps one store's index of commit messages open, and in step with its refs. Safe for many threads. */
final class MessageUpdater implements AutoCloseable {
    /** A search keeps up to so many new commits in memory, which is quicker than writing them. */
    private static final int IN_MEMORY = 50;

    private static final String TASK = "Indexing commit messages";

    private final Store store;
    private final RefWatch refs = new RefWatch();
    private @Nullable MessageSnapshot snapshot;
    private String stamp = "";

    MessageUpdater(Store store) {
        this.store = store;
    }

    /** The messages as they are now, for the caller to close. It reads at most one step of commits, and waits for no writer. */
    synchronized MessageSnapshot current(Repository repository) {
        MessageIndex index = new MessageIndex(repository);
        // A detached HEAD is the caller's own.
        String now = index.stamp() + repository.headCommit().orElse("");
        boolean moved = refs.hasChanged(repository);
        if (snapshot == null || moved || snapshot.hasFailed() || !now.equals(stamp)) {
            close();
            snapshot = open(index);
            stamp = now;
        }
        return snapshot.retain();
    }

    private MessageSnapshot open(MessageIndex index) {
        MessageSnapshot found = index.snapshot(IN_MEMORY + 1);
        if (found.unsaved() <= IN_MEMORY && (found.isComplete() || new WorkerFiles(store).isAnnounced())) {
            return found;
        }
        found.close();
        tryToAdvance(index);
        return index.snapshot(MessageIndex.STEP);
    }

    private void tryToAdvance(MessageIndex index) {
        try {
            Optional<FileMutex.Held> lock =
                    store.isWritable() ? store.lock(Store.Lock.MESSAGES).tryExclusive(Duration.ZERO) : Optional.empty();
            if (lock.isPresent()) {
                try (FileMutex.Held _ = lock.get()) {
                    index.advance();
                }
            }
        } catch (RekalException _) {
            // A full disk, or a sandbox that refuses the write: the commits are searched in memory.
        }
    }

    /** Indexes every commit, however long that takes. What is done is kept, even if the process is killed. */
    void complete(Repository repository, Progress progress) {
        MessageIndex index = new MessageIndex(repository);
        if (advance(index)) {
            int total = index.backlog();
            int done = 0;
            do {
                progress.report(TASK, Math.min(done, total), total);
                done += MessageIndex.STEP;
            } while (advance(index));
            progress.report(TASK, total, total);
        }
    }

    private boolean advance(MessageIndex index) {
        try (FileMutex.Held _ = store.lock(Store.Lock.MESSAGES).exclusive()) {
            return index.advance();
        }
    }

    @Override
    public synchronized void close() {
        if (snapshot != null) {
            snapshot.close();
            snapshot = null;
        }
    }
}
