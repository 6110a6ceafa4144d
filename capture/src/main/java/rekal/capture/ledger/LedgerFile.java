package rekal.capture.ledger;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/** Replaces the ledger's file in one step. Hold the store's lock, with the ledger closed. */
final class LedgerFile {
    private LedgerFile() {}

    /** Moves the write-ahead log into the file. One that was left beside it would be replayed onto its successor. */
    static void foldLog(Store store) {
        try (Ledger old = Ledger.asItIs(store.ledger(), false)) {
            old.checkpoint();
        }
    }

    /** Has {@code write} make a file, which then takes the ledger's place, unless {@code write} says no. */
    static void replace(Store store, Predicate<Path> write) {
        Path aside = store.nextLedger();
        List<Path> leftovers = List.of(aside, Store.writeAheadLog(aside));
        leftovers.forEach(SafeFiles::delete);
        try {
            if (write.test(aside)) {
                SafeFiles.move(aside, store.ledger());
            }
        } finally {
            leftovers.forEach(SafeFiles::delete);
        }
    }

    /** The same with a new ledger, whose empty tables {@code fill} fills. */
    static void replaceWithNew(Store store, Predicate<Ledger> fill) {
        replace(store, aside -> {
            try (Ledger ledger = Ledger.asItIs(aside, false)) {
                ledger.transaction(() -> ledger.execute(Schema.CURRENT.tables() + Schema.CURRENT.views()));
                boolean wanted = fill.test(ledger);
                ledger.checkpoint();
                return wanted;
            }
        });
    }
}
