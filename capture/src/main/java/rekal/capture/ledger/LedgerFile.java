package rekal.capture.ledger;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import rekal.capture.RekalException;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/** Opens, creates and replaces the ledger's file. Hold the store's lock, and close the ledger before replacing it. */
final class LedgerFile {
    private LedgerFile() {}

    /** Migrates an earlier format, refuses a newer one, and sees to it that the views are the schema's. */
    static Ledger open(Store store, Schema schema, boolean readOnly, boolean isolated) {
        Ledger ledger = new Ledger(store.ledger(), readOnly, isolated, store.caches());
        try {
            long format = ledger.format();
            if (format > schema.format()) {
                throw new RekalException("the ledger has format " + format + ", and this rekal knows only "
                        + schema.format() + ". Upgrade rekal.");
            }
            // A ledger that names no format is opened, so that 'verify' can report it.
            if (format == schema.format() || format < 1 || (readOnly && !store.isWritable())) {
                // Where an earlier format cannot be migrated, it is read as if its missing tables were empty.
                Stream.of(Table.values())
                        .filter(table -> !table.isIn(format))
                        .forEach(table -> ledger.execute(table.temporary()));
                if (schema.viewsHashOf(ledger) != schema.viewsHash()) {
                    ledger.useViewsOf(schema);
                }
                return ledger;
            }
        } catch (RekalException refusal) {
            ledger.close();
            throw refusal;
        }
        ledger.close();
        new Migration(store, schema).run();
        return open(store, schema, readOnly, isolated);
    }

    static void create(Store store) {
        Path log = Store.writeAheadLog(store.ledger());
        if (Files.exists(log)) {
            // It belongs to a ledger that was moved away, and may hold that one's last batches.
            SafeFiles.move(log, store.orphanedLog(System.currentTimeMillis()));
        }
        replaceWithNew(store, ledger -> {
            Instant now = Instant.now();
            new Receipt.Origin(new Ulid().at(now), now.toEpochMilli() * 1000).insert(ledger);
            return true;
        });
    }

    /** Moves the write-ahead log into the file. A log that was left next to it would be replayed onto its successor. */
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
