package rekal.capture.ledger;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Finds the turns that notes speak for: those of every call that is not void, also if it gave no note. */
public record NotedTurns(Ledger ledger) {
    /** Their indexes, by the id of their session. The calls {@code except} do not count. */
    public Map<String, Set<Integer>> of(Collection<String> sessions, Collection<UUID> except) {
        Map<String, Set<Integer>> turns = new HashMap<>();
        ledger.forEach("""
                SELECT t.session_id, turn_index, call_key FROM turn_records t JOIN note_sources ON source_key = t.record_key
                WHERE t.session_id IN %s AND call_key NOT IN (FROM void_note_calls)""".formatted(Sql.among(sessions)), row -> {
            if (!except.contains(row.key(3))) {
                turns.computeIfAbsent(row.text(1), _ -> new HashSet<>()).add(row.integer(2));
            }
        });
        return turns;
    }
}
