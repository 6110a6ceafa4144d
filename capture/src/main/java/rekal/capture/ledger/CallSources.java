package rekal.capture.ledger;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * What one stored {@link NoteCall} read, without any text. {@link CallCommits} has its commits.
 *
 * @param synced whether it came in another clone's pack
 * @param turns the {@link LedgerRow#identity} of each turn at its latest revision, by its record key
 * @param earlier the keys of the calls whose notes it saw, and of whatever else is no turn of this ledger
 */
public record CallSources(
        UUID key, String sessionId, boolean synced, boolean isVoid, Map<UUID, Long> turns, Set<UUID> earlier) {
    /** The calls of some families, and all that those rest on, by their keys and oldest first. */
    public static Map<UUID, CallSources> of(Ledger ledger, Collection<String> sessions) {
        Map<UUID, CallSources> calls = new LinkedHashMap<>();
        ledger.forEach("""
                WITH RECURSIVE wanted(call_key) AS (
                    SELECT record_key FROM note_calls WHERE session_id IN %s
                    UNION SELECT c.record_key FROM wanted JOIN note_sources USING (call_key)
                        JOIN note_calls c ON c.record_key = source_key)
                SELECT call_key, s.session_id, b.kind = 'sync', call_key IN (FROM void_note_calls),
                       source_key, any_value(t.session_id), max(t.revision)
                FROM wanted JOIN note_sources s USING (call_key) JOIN batches b USING (batch)
                LEFT JOIN turn_records t ON t.record_key = source_key WHERE NOT %s
                GROUP BY call_key, s.session_id, b.kind, source_key ORDER BY min(s.batch), min(s.seq)""".formatted(Sql.among(sessions), CallCommits.IS_COMMIT), row -> {
            CallSources call = calls.computeIfAbsent(
                    row.key(1),
                    key -> new CallSources(
                            key, row.text(2), row.flag(3), row.flag(4), new HashMap<>(), new HashSet<>()));
            if (row.textOrNull(6) == null) {
                call.earlier.add(row.key(5));
            } else {
                LedgerRow turn = LedgerRow.blank(Table.TURN_RECORDS).inSession(row.text(6));
                call.turns.put(
                        row.key(5),
                        turn.with("record_key", row.key(5))
                                .with("revision", row.number(7))
                                .identity());
            }
        });
        return calls;
    }

    /** That of its row of {@code note_calls}. */
    public long identity() {
        return LedgerRow.blank(Table.NOTE_CALLS)
                .inSession(sessionId)
                .with("record_key", key)
                .identity();
    }
}
