package rekal.engine.share;

import java.util.stream.Stream;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.NoteRows;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.SyncedRows;
import rekal.capture.ledger.Table;

/** The rows of the shared tables that lost text after a batch. */
final class ErasedRows {
    private ErasedRows() {}

    static Stream<LedgerRow> since(Ledger ledger, long batch) {
        return sharedTables()
                .flatMap(table -> SealedRows.erasedSince(ledger, table, batch).stream())
                .map(SealedRow::record);
    }

    /** Only among some that came from other clones. */
    static Stream<LedgerRow> since(SyncedRows synced, long batch) {
        return sharedTables().flatMap(table -> synced.erasedSince(table, batch).stream());
    }

    private static Stream<Table> sharedTables() {
        return Stream.concat(Pack.TABLES.stream(), NoteRows.TABLES.stream());
    }
}
