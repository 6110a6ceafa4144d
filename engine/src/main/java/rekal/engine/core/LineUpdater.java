package rekal.engine.core;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rekal.capture.Progress;
import rekal.capture.git.History;
import rekal.capture.git.RefWatch;
import rekal.capture.git.Repository;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.index.line.LineIndex;
import rekal.index.line.LineSnapshot;

/** Keeps one store's index of lines open, and in step with its refs. Safe for many threads. */
final class LineUpdater implements AutoCloseable {
    /** A hook reads up to so many commits by itself. More are left to the worker. */
    private static final int AT_ONCE = 20;

    private static final String TASK = "Indexing the commits' lines";

    private final Store store;
    private final RefWatch refs = new RefWatch();
    private @Nullable LineSnapshot snapshot;
    private String stamp = "";
    private Set<String> tips = Set.of();

    /** The last tips whose whole history the snapshot had. */
    private Set<String> read = Set.of();

    LineUpdater(Store store) {
        this.store = store;
    }

    /** The lines of all commits, for the caller to close. */
    LineSnapshot current(Repository repository, Progress progress) {
        complete(repository, progress);
        return retained(repository);
    }

    /** The same if that takes a few commits and no other writer is at work. Otherwise the lines that are indexed so far. */
    LineSnapshot withinFewCommits(Repository repository) {
        List<String> lacked = lacked(repository);
        Optional<FileMutex.Held> lock = lacked.isEmpty() || lacked.size() > AT_ONCE
                ? Optional.empty()
                : store.lock(Store.Lock.LINES).tryExclusive(Duration.ZERO);
        if (lock.isPresent()) {
            try (FileMutex.Held _ = lock.get()) {
                new LineIndex(repository).add(lacked);
            }
        }
        return retained(repository);
    }

    /** Indexes what is missing, however long that takes. What is done is kept, even if the process is killed. */
    void complete(Repository repository, Progress progress) {
        List<String> lacked = lacked(repository);
        for (int done = 0; done < lacked.size(); ) {
            int end = Math.min(lacked.size(), done + LineIndex.STEP);
            try (FileMutex.Held _ = store.lock(Store.Lock.LINES).exclusive()) {
                new LineIndex(repository).add(lacked.subList(done, end));
            }
            done = end;
            if (lacked.size() > LineIndex.STEP) {
                progress.report(TASK, done, lacked.size());
            }
        }
    }

    /** None in a store that is read-only, since they could not be added. */
    private synchronized List<String> lacked(Repository repository) {
        LineSnapshot now = opened(repository);
        if (refs.hasChanged(repository)) {
            tips = new History(repository).tips();
        }
        List<String> lacked = new LineIndex(repository).lackedBy(now, tips, read);
        if (lacked.isEmpty()) {
            read = tips;
        }
        return lacked.isEmpty() || store.isWritable() ? lacked : List.of();
    }

    private synchronized LineSnapshot retained(Repository repository) {
        return opened(repository).retain();
    }

    private LineSnapshot opened(Repository repository) {
        LineIndex index = new LineIndex(repository);
        if (snapshot != null && snapshot.hasFailed() && store.isWritable()) {
            LineIndex.discard(store);
        }
        String now = index.stamp();
        if (snapshot == null || !now.equals(stamp)) {
            int known = snapshot == null ? 0 : snapshot.size();
            close();
            snapshot = index.snapshot();
            stamp = now;
            // It only grows, unless it was started anew.
            read = snapshot.size() > known ? read : Set.of();
        }
        return snapshot;
    }

    @Override
    public synchronized void close() {
        if (snapshot != null) {
            snapshot.close();
            snapshot = null;
        }
    }
}
