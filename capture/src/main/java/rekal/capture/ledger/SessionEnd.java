package rekal.capture.ledger;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.session.TitleKind;

/**
 * What must be known of a stored session to add to it.
 *
 * @param turns with {@code calls}, how many it has
 * @param prompts those that have not been rewound, in order
 */
@API(status = INTERNAL)
public record SessionEnd(int turns, int calls, Map<TitleKind, String> titles, List<Prompt> prompts) {
    public static final SessionEnd EMPTY = new SessionEnd(0, 0, Map.of(), List.of());

    /** A person's turn, and the key of the record that it followed. */
    public record Prompt(int index, @Nullable UUID parent) {}

    /** By id. */
    public static Map<String, SessionEnd> of(Ledger ledger, Collection<String> ids) {
        if (ids.isEmpty()) {
            return Map.of();
        }
        String wanted = " WHERE session_id IN " + Ledger.among(ids);
        Map<String, Integer> turns = counts(ledger, "max(turn_index) + 1 FROM turn_records" + wanted);
        Map<String, Integer> calls = counts(ledger, "max(call_order) + 1 FROM call_records" + wanted);
        Map<String, SessionEnd> ends = new HashMap<>();
        ids.forEach(id -> ends.put(
                id,
                new SessionEnd(
                        turns.getOrDefault(id, 0),
                        calls.getOrDefault(id, 0),
                        new EnumMap<>(TitleKind.class),
                        new ArrayList<>())));
        Function<QueryRow, SessionEnd> of = row -> requireNonNull(ends.get(row.text(1)));
        ledger.forEach(
                "SELECT session_id, rank, title FROM title_records" + wanted + " ORDER BY batch",
                row -> of.apply(row).titles.put(TitleKind.values()[row.integer(2)], row.text(3)));
        ledger.forEach(
                "SELECT session_id, turn_index, parent_key FROM turn_records" + wanted
                        + " AND role = 'human' AND revision = 0 ORDER BY turn_index",
                row -> of.apply(row).prompts.add(new Prompt(row.integer(2), (UUID) row.value(3))));
        ledger.forEach(
                "SELECT session_id, first_turn, last_turn FROM rewinds" + wanted,
                row -> of.apply(row)
                        .prompts
                        .removeIf(prompt -> prompt.index() >= row.integer(2) && prompt.index() <= row.integer(3)));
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
