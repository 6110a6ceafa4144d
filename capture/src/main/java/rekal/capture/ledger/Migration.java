package rekal.capture.ledger;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import rekal.capture.IoSteps;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;

/**
 * Brings a ledger of an earlier format up to a schema.
 *
 * <p>The work is done on a copy, which takes the ledger's place by one rename once it verifies as well as the original. A process
 * that is killed at any point leaves the old ledger or the new. Changing the ledger in place would not be safe: DuckDB cannot replay
 * every {@code ALTER TABLE} from its log after a crash.
 */
record Migration(Store store, Schema schema) {
    /** Hold the store's lock, shared or exclusive, with the ledger closed. */
    void run() {
        if (!store.isWritable()) {
            throw new RekalException("the ledger has an earlier format, and " + store.folder()
                    + " is read-only here. Run 'rekal verify' where it is not.");
        }
        // The store's lock admits many readers, each of whom may have found the earlier format.
        try (FileMutex.Held _ = store.lock(Store.Lock.MIGRATION).exclusive()) {
            try (Ledger ledger = Ledger.asItIs(store.ledger(), true)) {
                if (ledger.format() >= schema.format()) {
                    return;
                }
            }
            LedgerFile.foldLog(store);
            LedgerFile.replace(store, this::writeCopy);
        }
    }

    private boolean writeCopy(Path copy) {
        try {
            IoSteps.before(IoSteps.Step.WRITE, copy);
            Files.copy(store.ledger(), copy);
        } catch (IOException cause) {
            throw RekalException.cannot("copy the ledger to migrate it", cause);
        }
        try (Ledger ledger = Ledger.asItIs(copy, false)) {
            // A ledger that was tampered with goes on failing, and is migrated all the same.
            Set<String> known = Set.copyOf(Audit.ofRows(ledger, Progress.NONE));
            String head = ledger.fingerprint(ledger.lastBatch());
            int from = (int) ledger.format();
            ledger.transaction(() -> {
                schema.namesAddedAfter(from).forEach(name -> moveAside(name, ledger));
                schema.migrationsFrom(from).forEach(ledger::execute);
                ledger.execute(schema.replacingViews(false));
                ledger.execute("UPDATE ledger_info SET format = ?", schema.format());
            });
            if (!known.containsAll(Audit.ofRows(ledger, Progress.NONE))
                    || !head.equals(ledger.fingerprint(ledger.lastBatch()))) {
                throw new RekalException("the ledger's receipts would not verify in format " + schema.format()
                        + ", so it was left as it is. Please report this.");
            }
            ledger.checkpoint();
        }
        return true;
    }

    /** The user may have made a table or a view of that name. It is kept under another. */
    private void moveAside(String name, Ledger ledger) {
        String named = " WHERE table_catalog = ? AND table_schema = 'main' AND lower(table_name) = ?";
        for (String type : ledger.select(
                "SELECT table_type FROM information_schema.tables" + named, row -> row.text(1), Ledger.NAME, name)) {
            String aside = name + "_before_format_" + schema.format();
            // DuckDB renames no table that has an index.
            ledger.execute(
                    type.equals("VIEW")
                            ? "ALTER VIEW " + name + " RENAME TO " + aside
                            : "CREATE TABLE " + aside + " AS FROM " + name + "; DROP TABLE " + name);
        }
    }
}
