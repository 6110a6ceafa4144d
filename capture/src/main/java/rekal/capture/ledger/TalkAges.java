package rekal.capture.ledger;

import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rekal.capture.redact.Redactor;

/** Finds old talk without reading it. It dates no row earlier than a {@link Cutoff} does, so whatever it finds, an expiry removes. */
public record TalkAges(Ledger ledger) {
    private static final String STARTS =
            "WITH starts AS (SELECT id AS session_id, coalesce(started_at, captured_at) AS started FROM session_records) ";

    private static final String PLACEHOLDERS =
            Sql.among(List.of(Redactor.FORGOTTEN, Redactor.EXPIRED, Redactor.NOT_SHARED));

    /** The rows that an expiry would change. A title lasts at most as long as its session's last turn. */
    private static final String TALK = """
            (SELECT session_id, coalesce(ts, started) AS said FROM turn_records JOIN starts USING (session_id) WHERE content NOT IN %1$s
            UNION ALL SELECT session_id, coalesce(ts, started) FROM call_records JOIN starts USING (session_id)
                WHERE cmd_prefix IS NOT NULL OR (path IS NOT NULL AND is_edit IS NOT TRUE)
            UNION ALL SELECT session_id, ts FROM result_records WHERE error IS NOT NULL
            UNION ALL SELECT session_id, max(coalesce(ts, started)) FROM starts LEFT JOIN turn_records USING (session_id)
                WHERE session_id IN (SELECT session_id FROM title_records WHERE title NOT IN %1$s) GROUP BY session_id)""".formatted(PLACEHOLDERS);

    /** The time of the oldest talk that has neither expired nor been forgotten. */
    public Optional<Instant> oldest() {
        return ledger.select(
                        STARTS + "SELECT epoch_ms(min(said)) FROM " + TALK, row -> Optional.ofNullable(row.time(1)))
                .getFirst();
    }

    /** The ids of the sessions that still have talk from up to a moment. */
    public List<String> sessionsWithTalk(Instant until) {
        return ledger.select(
                STARTS + "SELECT DISTINCT session_id FROM " + TALK + " WHERE epoch_ms(said) <= ? ORDER BY 1",
                row -> row.text(1),
                until.toEpochMilli());
    }

    /** The ids of the sessions that had begun by a moment, whatever is left of them. */
    public List<String> sessionsBegun(Instant until) {
        return ledger.select(STARTS + """
                SELECT DISTINCT session_id FROM (FROM starts
                    UNION ALL SELECT session_id, ts FROM turn_records UNION ALL SELECT session_id, ts FROM call_records)
                WHERE epoch_ms(started) <= ? ORDER BY 1""", row -> row.text(1), until.toEpochMilli());
    }

    /** By session, how many of its turns still have words. */
    public Map<String, Integer> turnsWithWords(Collection<String> sessions) {
        Map<String, Integer> counts = new HashMap<>();
        ledger.forEach(
                "SELECT session_id, count(DISTINCT turn_index) FROM turn_records WHERE session_id IN "
                        + Sql.among(sessions) + " AND content NOT IN " + PLACEHOLDERS + " GROUP BY ALL",
                row -> counts.put(row.text(1), row.integer(2)));
        return counts;
    }
}
