package rekal.capture.ingest;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.Ledger;

/** Which of the records about to be written the ledger has already. It is told of each that is added. */
final class KnownRecords {
    /** A stored turn, at its newest revision. */
    record Turn(String id, String sessionId, int index, String content, int revision) {}

    private static final String WANTED = "record_key IN (SELECT unnest(string_split($1, chr(31)))::UUID)";

    private final Map<UUID, String> sessionIds = new HashMap<>();
    private final Map<UUID, Turn> turns = new HashMap<>();
    private final Map<UUID, Long> outputTokens = new HashMap<>();

    KnownRecords(Ledger ledger, Collection<UUID> keys) {
        if (keys.isEmpty()) {
            return;
        }
        ledger.forEach(
                """
                SELECT record_key, session_id, kind, amount, id, turn_index, content FROM (
                    SELECT record_key, session_id, 'turn' AS kind, revision AS amount, id, turn_index, content FROM turn_records
                    UNION ALL SELECT record_key, session_id, 'usage', output_tokens, NULL, NULL, NULL FROM usage_records
                    UNION ALL SELECT record_key, session_id, NULL, NULL, NULL, NULL, NULL FROM call_records
                    UNION ALL SELECT record_key, session_id, NULL, NULL, NULL, NULL, NULL FROM result_records
                    UNION ALL SELECT record_key, session_id, NULL, NULL, NULL, NULL, NULL FROM rewinds
                    UNION ALL SELECT record_key, session_id, NULL, NULL, NULL, NULL, NULL FROM repeats)
                WHERE %s ORDER BY amount""".formatted(WANTED),
                row -> {
                    sessionIds.put(row.key(1), row.text(2));
                    switch (row.text(3)) {
                        case "turn" ->
                            turns.put(
                                    row.key(1),
                                    new Turn(row.text(5), row.text(2), row.integer(6), row.text(7), row.integer(4)));
                        case "usage" -> outputTokens.put(row.key(1), row.number(4));
                        default -> {}
                    }
                },
                Ledger.list(keys));
    }

    /** The session that holds a record; null when the record is new. */
    @Nullable
    String sessionOf(UUID key) {
        return sessionIds.get(key);
    }

    @Nullable
    Turn turn(UUID key) {
        return turns.get(key);
    }

    long outputTokens(UUID key) {
        return outputTokens.getOrDefault(key, -1L);
    }

    void add(UUID key, String sessionId) {
        sessionIds.put(key, sessionId);
    }

    void add(UUID key, Turn turn) {
        add(key, turn.sessionId());
        turns.put(key, turn);
    }

    void addUsage(UUID key, String sessionId, long output) {
        add(key, sessionId);
        outputTokens.put(key, output);
    }
}
