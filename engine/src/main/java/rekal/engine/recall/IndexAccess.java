package rekal.engine.recall;

import java.io.IOException;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.checkpoint.Indexing;
import rekal.engine.checkpoint.Journal;
import rekal.index.lucene.IndexCheck;
import rekal.index.lucene.Snapshot;

/** Reads one store's index, keeps it open between readings, and rebuilds it if it is damaged. Threads take turns. */
public final class IndexAccess implements AutoCloseable {
    interface Reading<T> {
        T from(Snapshot snapshot, IndexView view) throws IOException;
    }

    private final IndexView view;

    public IndexAccess(Store store) {
        view = new IndexView(store);
    }

    synchronized <T> T read(Repository repository, Progress progress, Reading<T> reading) {
        try {
            return reading.from(view.snapshot(), view);
        } catch (IOException | RuntimeException | InternalError failure) {
            if (failure instanceof RekalException known) {
                throw known;
            }
            // Damage shows in any of these ways, and so does an index that was replaced. Another cause shows again
            // below.
            view.drop();
        }
        Store store = Store.of(repository);
        try {
            if (IndexCheck.damage(store).isPresent()) {
                rebuild(repository, progress);
            }
            return reading.from(view.snapshot(), view);
        } catch (IOException cause) {
            throw RekalException.cannot("read the search index", cause);
        }
    }

    private static void rebuild(Repository repository, Progress progress) {
        Store store = Store.of(repository);
        if (!store.isWritable()) {
            throw new RekalException("the search index is missing or damaged, and " + store.folder()
                    + " is read-only here. Run 'rekal index' where it is not.");
        }
        try (FileMutex.Held _ = store.lock().exclusive()) {
            // Whoever held the lock may have been rebuilding it.
            IndexCheck.damage(store).ifPresent(damage -> {
                new Journal(store).log("rebuilding the search index: " + damage);
                Indexing.rebuild(repository, progress);
            });
        }
    }

    @Override
    public synchronized void close() {
        view.close();
    }
}
