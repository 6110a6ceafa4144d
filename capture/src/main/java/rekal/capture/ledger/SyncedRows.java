package rekal.capture.ledger;

import java.util.List;

/** The rows that a ledger got from one other clone. A row that it had from elsewhere already is not among them. */
public record SyncedRows(Ledger ledger, String cloneId) {
    /** The ids of the clones that brought a session of some author. */
    public static List<String> clonesOf(Ledger ledger, String email) {
        return ledger.select(
                "SELECT DISTINCT clone_id FROM session_records JOIN batches USING (batch)"
                        + " WHERE kind = 'sync' AND lower(user_email) = lower(?) ORDER BY clone_id",
                row -> row.text(1),
                email);
    }

    /** Whether a row from any other clone has lost text. */
    public static boolean anyLostText(Ledger ledger) {
        return ledger.number("SELECT count(*) FROM erasures WHERE row_batch IN"
                        + " (SELECT batch FROM batches WHERE kind = 'sync')")
                > 0;
    }

    public List<LedgerRow> of(Table table) {
        return where(table, "true");
    }

    /** Those that have lost text here. */
    public List<LedgerRow> erased(Table table) {
        return where(table, "(batch, seq) IN (SELECT (row_batch, row_seq) FROM erasures)");
    }

    /** Whether any has lost text after a batch. */
    public boolean lostTextSince(long batch) {
        return ledger.number("SELECT count(*) FROM erasures WHERE batch > ? AND row_batch IN " + batches(), batch) > 0;
    }

    private List<LedgerRow> where(Table table, String condition) {
        return SealedRows.where(ledger, table, condition + " AND batch IN " + batches()).stream()
                .map(SealedRow::record)
                .toList();
    }

    private String batches() {
        return "(SELECT batch FROM batches WHERE kind = 'sync' AND clone_id = " + Sql.quoted(cloneId) + ")";
    }
}
