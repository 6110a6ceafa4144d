package rekal.engine.integrity;

import java.util.List;
import java.util.Set;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Table;

/**
 * What {@code forget} takes, or took, out of the ledger.
 *
 * @param rows turns, titles, tool calls and the like
 * @param transcripts the agents' own files that still have it
 * @param snapshots the ids of those that still have it
 * @param othersHold whether another clone's packs on a remote have it
 */
public record Forgotten(
        int rows,
        int turns,
        Set<String> sessions,
        List<String> transcripts,
        List<String> snapshots,
        boolean othersHold) {
    static Forgotten of(Erasure erasure, List<String> transcripts, List<String> snapshots, boolean othersHold) {
        List<LedgerRow> records = erasure.records();
        long turns = records.stream()
                .filter(record -> record.table() == Table.TURN_RECORDS)
                .map(LedgerRow::id)
                .distinct()
                .count();
        return new Forgotten(records.size(), (int) turns, erasure.sessions(), transcripts, snapshots, othersHold);
    }
}
