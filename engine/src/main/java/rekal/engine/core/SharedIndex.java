package rekal.engine.core;

import java.io.IOException;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.checkpoint.Journal;
import rekal.index.lucene.IndexCheck;
import rekal.index.lucene.IndexFolder;

/**
 * Reads one store's index, keeps it open between readings, and rebuilds it if it is damaged.
 *
 * <p>Any number of readings run side by side, each on the snapshot that was newest when it began.
 */
final class SharedIndex implements AutoCloseable {

    private final IndexView view;

    SharedIndex(IndexFolder folder) {
        view = new IndexView(folder);
    }

    /** For a reader that does not repair the index. */
    IndexView view() {
        return view;
    }

    <T> T read(Repository repository, Progress progress, ReadView.IndexReading<T> reading) {
        try {
            return view.read(reading);
        } catch (RekalException known) {
            throw known;
        } catch (IOException | RuntimeException | InternalError suspicious) {
            // A damaged or replaced index can throw any of these. Any other cause will throw again in the retry.
            view.drop();
            return readAgain(repository, progress, reading, suspicious);
        }
    }

    private <T> T readAgain(
            Repository repository, Progress progress, ReadView.IndexReading<T> reading, Throwable first) {
        try {
            if (IndexCheck.damage(Store.of(repository)).isPresent()) {
                rebuild(repository, progress);
            }
            return view.read(reading);
        } catch (IOException cause) {
            cause.addSuppressed(first);
            throw RekalException.cannot("read the search index", cause);
        }
    }

    private static void rebuild(Repository repository, Progress progress) {
        Store store = Store.of(repository);
        if (!store.isWritable()) {
            throw new RekalException("the search index is missing or damaged, and " + store.folder()
                    + " is read-only here. Run 'rekal index' where it is not.");
        }
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive()) {
            // Whoever held the lock may have been rebuilding it.
            IndexCheck.damage(store).ifPresent(damage -> {
                new Journal(store).log("rebuilding the search index: " + damage);
                IndexUpdater.rebuild(repository, progress);
            });
        }
    }

    @Override
    public void close() {
        view.close();
    }
}
