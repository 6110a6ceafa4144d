package rekal.capture.ledger;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import rekal.capture.CacheScope;
import rekal.capture.RekalException;

/** Keeps idle DuckDB instances for the next ledger, because starting one takes as long as a small capture. */
final class DuckDbPool implements CacheScope.Cache {
    private final Deque<DuckDb> idle = new ArrayDeque<>();
    private boolean closed;

    static DuckDbPool in(CacheScope caches) {
        return caches.get(DuckDbPool.class, DuckDbPool::new);
    }

    /** An instance that nobody else uses until it is {@link DuckDb#release released}. */
    DuckDb borrow() throws SQLException {
        DuckDb kept = takeIdle();
        return kept == null ? new DuckDb(this) : kept;
    }

    private synchronized @Nullable DuckDb takeIdle() {
        return idle.pollFirst();
    }

    /** Returns false if the pool is closed, and so does not take it. */
    synchronized boolean takeBack(DuckDb instance) {
        return !closed && idle.offerFirst(instance);
    }

    @Override
    public synchronized void close() {
        closed = true;
        try {
            while (!idle.isEmpty()) {
                idle.remove().discard();
            }
        } catch (SQLException cause) {
            throw RekalException.cannot("stop DuckDB", cause);
        }
    }
}
