package rekal.capture.ledger;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Which of the records about to be written the ledger has already. It is told of each that is added. */
public final class KnownRecords {
    /** A stored turn, at its newest revision. */
    public record Turn(String id, String sessionId, int index, String content, int revision) {}

    private final Map<UUID, String> sessionIds = new HashMap<>();
    private final Map<UUID, Turn> turns = new HashMap<>();
    private final Map<UUID, String> erasedTurns = new HashMap<>();
    private final Map<UUID, Long> outputTokens = new HashMap<>();
    private final Set<UUID> successes = new HashSet<>();

    public KnownRecords(Ledger ledger, Collection<UUID> keys) {
        if (keys.isEmpty()) {
            return;
        }
        List<UUID> turnKeys = new ArrayList<>();
        ledger.forEach("""
                SELECT record_key, session_id, kind, amount FROM (
                    SELECT record_key, session_id, 'turn' AS kind, 0 AS amount FROM turn_records
                    UNION ALL SELECT record_key, session_id, 'usage', output_tokens FROM usage_records
                    UNION ALL SELECT record_key, session_id, NULL, NULL FROM call_records
                    UNION ALL SELECT record_key, session_id, outcome, NULL FROM result_records
                    UNION ALL SELECT record_key, session_id, NULL, NULL FROM diagnostic_records
                    UNION ALL SELECT record_key, session_id, NULL, NULL FROM rewinds
                    UNION ALL SELECT record_key, session_id, NULL, NULL FROM repeats)
                WHERE record_key IN %s ORDER BY amount""".formatted(Sql.amongKeys(keys)), row -> {
            sessionIds.put(row.key(1), row.text(2));
            switch (row.text(3)) {
                case "turn" -> turnKeys.add(row.key(1));
                case "usage" -> outputTokens.put(row.key(1), row.number(4));
                case "ok" -> successes.add(row.key(1));
                default -> {}
            }
        });
        // Most captures repeat no turn, and so need not read anyone's text.
        if (!turnKeys.isEmpty()) {
            ledger.forEach(
                    "SELECT record_key, id, session_id, turn_index, content, revision,"
                            + " (record_key IN (SELECT record_key FROM erasures WHERE record_key IS NOT NULL))::INTEGER"
                            + " FROM turn_records WHERE record_key IN " + Sql.amongKeys(turnKeys)
                            + " ORDER BY revision",
                    row -> {
                        if (row.integer(7) == 0) {
                            turns.put(
                                    row.key(1),
                                    new Turn(row.text(2), row.text(3), row.integer(4), row.text(5), row.integer(6)));
                        } else {
                            erasedTurns.put(row.key(1), row.text(5));
                        }
                    });
        }
    }

    /** The session that holds a record; null when the record is new. */
    public @Nullable String sessionOf(UUID key) {
        return sessionIds.get(key);
    }

    /** Null also for a turn that lost some of its text to {@code forget}, which no revision may bring back. */
    public @Nullable Turn turn(UUID key) {
        return turns.get(key);
    }

    /** What is left of a stored turn's text; null if no turn has the key. */
    public @Nullable String textOf(UUID key) {
        Turn turn = turns.get(key);
        return turn == null ? erasedTurns.get(key) : turn.content();
    }

    /** Whether a key is that of a stored result which says that its call succeeded. */
    public boolean isSuccess(UUID key) {
        return successes.contains(key);
    }

    public long outputTokens(UUID key) {
        return outputTokens.getOrDefault(key, -1L);
    }

    public void add(UUID key, String sessionId) {
        sessionIds.put(key, sessionId);
    }

    public void add(UUID key, Turn turn) {
        add(key, turn.sessionId());
        turns.put(key, turn);
    }

    public void addUsage(UUID key, String sessionId, long output) {
        add(key, sessionId);
        outputTokens.put(key, output);
    }
}
