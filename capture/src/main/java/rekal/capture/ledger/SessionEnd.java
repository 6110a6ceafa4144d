package rekal.capture.ledger;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import rekal.capture.session.TitleKind;

/**
 * What must be known of a stored session to add to it.
 *
 * @param turns with {@code calls}, how many it has
 */
public record SessionEnd(int turns, int calls, Map<TitleKind, String> titles, Rewinds rewinds) {
    /** Of a session that has no rows yet. */
    public static SessionEnd empty() {
        return new SessionEnd(0, 0, Map.of(), new Rewinds());
    }

    /** By id. */
    public static Map<String, SessionEnd> of(Ledger ledger, Collection<String> ids) {
        if (ids.isEmpty()) {
            return Map.of();
        }
        String wanted = " WHERE session_id IN " + Sql.among(ids);
        Map<String, Integer> turns = counts(ledger, "max(turn_index) + 1 FROM turn_records" + wanted);
        Map<String, Integer> calls = counts(ledger, "max(call_order) + 1 FROM call_records" + wanted);
        Map<String, SessionEnd> ends = new HashMap<>();
        ids.forEach(id -> ends.put(
                id,
                new SessionEnd(
                        turns.getOrDefault(id, 0),
                        calls.getOrDefault(id, 0),
                        new EnumMap<>(TitleKind.class),
                        new Rewinds())));
        Function<QueryRow, SessionEnd> of = row -> requireNonNull(ends.get(row.text(1)));
        ledger.forEach(
                "SELECT session_id, rank, title FROM title_records" + wanted + " ORDER BY batch",
                row -> of.apply(row).titles.put(TitleKind.values()[row.integer(2)], row.text(3)));
        ledger.forEach(
                "SELECT session_id, first_turn, last_turn FROM rewinds" + wanted,
                row -> of.apply(row).rewinds.add(row.integer(2), row.integer(3)));
        return ends;
    }

    private static Map<String, Integer> counts(Ledger ledger, String countAndSource) {
        Map<String, Integer> counts = new HashMap<>();
        ledger.forEach(
                "SELECT session_id, " + countAndSource + " GROUP BY ALL",
                row -> counts.put(row.text(1), row.integer(2)));
        return counts;
    }
}
