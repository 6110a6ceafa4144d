package rekal.capture.ledger;

import java.util.List;
import java.util.Set;

/** The rows of some sessions that a ledger got from other clones. */
public record SyncedRows(Ledger ledger, List<String> sessions) {
    private static final String BATCHES = "(SELECT batch FROM batches WHERE kind = 'sync')";

    /** Of the sessions whose own rows have some {@link LedgerRow#identity identities}. */
    public static SyncedRows among(Ledger ledger, Set<Long> identities) {
        return new SyncedRows(
                ledger,
                ledger.select("SELECT id FROM session_records", row -> row.text(1)).stream()
                        .filter(id -> identities.contains(LedgerRow.identityOfSession(id)))
                        .toList());
    }

    /** Of the sessions of an author. */
    public static SyncedRows ofAuthor(Ledger ledger, String email) {
        return new SyncedRows(
                ledger,
                ledger.select(
                        "SELECT id FROM session_records WHERE lower(user_email) = lower(?)",
                        row -> row.text(1),
                        email));
    }

    /** Whether a row from any other clone has lost text. */
    public static boolean anyLostText(Ledger ledger) {
        return ledger.number("SELECT count(*) FROM erasures WHERE row_batch IN " + BATCHES) > 0;
    }

    public List<LedgerRow> of(Table table) {
        return where(table, "true");
    }

    /** Those that have lost text after a batch. */
    public List<LedgerRow> erasedSince(Table table, long batch) {
        return where(table, "(batch, seq) IN (SELECT (row_batch, row_seq) FROM erasures WHERE batch > " + batch + ")");
    }

    private List<LedgerRow> where(Table table, String condition) {
        String own = table.sessionColumn().orElseThrow() + " IN " + Sql.among(sessions);
        return SealedRows.where(ledger, table, condition + " AND " + own + " AND batch IN " + BATCHES).stream()
                .map(SealedRow::record)
                .toList();
    }
}
