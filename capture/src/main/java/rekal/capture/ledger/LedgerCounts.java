package rekal.capture.ledger;

import java.util.HashMap;
import java.util.Map;

/** How much a ledger holds. */
public record LedgerCounts(Ledger ledger) {
    public long sessions() {
        return ledger.number("SELECT count(*) FROM session_records");
    }

    public Map<String, Long> sessionsBySource() {
        Map<String, Long> counts = new HashMap<>();
        ledger.forEach(
                "SELECT source, count(*) FROM session_records GROUP BY ALL",
                row -> counts.put(row.text(1), row.number(2)));
        return counts;
    }

    /** As they were first captured. A later revision does not count again. */
    public long turns() {
        return ledger.number("SELECT count(*) FROM turn_records WHERE revision = 0");
    }

    /** Also those of which only a later revision is here, as a teammate may have shared. */
    public long distinctTurns() {
        return ledger.number("SELECT count(*) FROM turns");
    }

    public long checkpoints() {
        return ledger.number("SELECT count(*) FROM checkpoints");
    }

    /** Of all growing tables, as their receipts have it. */
    public long rows() {
        return ledger.number("SELECT sum(row_count)::BIGINT FROM batches");
    }

    public long erasures() {
        return ledger.number("SELECT count(*) FROM erasures");
    }

    public long notes() {
        return ledger.number("SELECT count(*) FROM notes");
    }

    /** Those that failed the checks, in replies that were of use. */
    public long droppedNotes() {
        return ledger.number("SELECT coalesce(sum(dropped), 0)::BIGINT FROM note_calls");
    }

    /** The records of transcripts that were damaged or too large. */
    public long skippedRecords() {
        return ledger.number("SELECT sum(damaged_records + oversized_lines)::BIGINT FROM checkpoint_state");
    }
}
