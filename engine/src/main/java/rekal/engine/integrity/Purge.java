package rekal.engine.integrity;

import java.util.List;
import java.util.function.Consumer;
import rekal.capture.Progress;
import rekal.capture.git.Repository;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.Ledger;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.checkpoint.Journal;
import rekal.engine.copy.CopyWriter;
import rekal.engine.core.IndexUpdater;
import rekal.index.line.LineIndex;
import rekal.index.message.MessageIndex;
import rekal.index.vector.VectorPurge;

/** Carries an erasure out in every file of the store, and in its copy. The caller holds the store's lock, with the ledger closed. */
public final class Purge {
    private Purge() {}

    public static void run(Repository repository, Erasure erasure, Progress progress) {
        run(repository, erasure, Purge::notes, progress);
    }

    /** Keeps the indexes of commits. They hold only what git has, and to make them anew takes as long as the history is. */
    static void ofExpiredTalk(Repository repository, Erasure erasure, Progress progress) {
        run(repository, erasure, Purge::quotesOfTalk, progress);
    }

    /** The caches go first, so that whenever this is killed, none has more than the ledger does. */
    private static void run(Repository repository, Erasure erasure, Consumer<Store> clearCaches, Progress progress) {
        Store store = Store.of(repository);
        IndexUpdater.catchUp(repository, progress);
        try (FileMutex.Held _ = store.lock(Store.Lock.VECTORS).exclusive()) {
            VectorPurge.ofSessions(store, erasure.sessions());
            List.of(store.index(), store.packs()).forEach(SafeFiles::discard);
            clearCaches.accept(store);
            erasure.apply(store);
        }
        try (Ledger ledger = Ledger.forReading(store)) {
            new ChainHead(repository).advance(ledger);
        }
        new CopyWriter(repository).catchUp().ifPresent(new Journal(store)::log);
        IndexUpdater.rebuild(repository, progress);
    }

    /** Deletes the other caches that may quote a transcript or a secret, and the halves of files that a killed process left. */
    static void notes(Store store) {
        quotesOfTalk(store);
        MessageIndex.discard(store);
        LineIndex.discard(store);
    }

    private static void quotesOfTalk(Store store) {
        new Journal(store).clear();
        SafeFiles.delete(store.seen());
        SafeFiles.delete(store.opened());
        store.remnants().forEach(SafeFiles::delete);
    }
}
