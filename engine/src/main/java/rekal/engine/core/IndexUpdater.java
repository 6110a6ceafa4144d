package rekal.engine.core;

import java.util.function.Consumer;
import rekal.capture.Progress;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Ledger;
import rekal.capture.store.Store;
import rekal.index.lucene.IndexFolder;
import rekal.index.lucene.Indexer;

/** Keeps the index in step with the ledger. The caller holds the store's exclusive lock. */
public final class IndexUpdater {
    private IndexUpdater() {}

    public static void catchUp(Repository repository, Progress progress) {
        if (!new IndexFolder(Store.of(repository)).isCurrent()) {
            run(repository, indexer -> indexer.catchUp(progress));
        }
    }

    public static void rebuild(Repository repository, Progress progress) {
        run(repository, indexer -> indexer.rebuild(progress));
    }

    private static void run(Repository repository, Consumer<Indexer> work) {
        Store store = Store.of(repository);
        try (Ledger ledger = Ledger.forReading(store)) {
            work.accept(new Indexer(repository, ledger));
        }
        new IndexFolder(store).markCurrent();
    }
}
