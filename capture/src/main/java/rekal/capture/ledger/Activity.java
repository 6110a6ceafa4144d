package rekal.capture.ledger;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** What the ledger says of a subject's sessions. A subagent counts for its session. */
public record Activity(List<Session> sessions, List<Spent> tokens) {
    /** A session, with the paths that its tool calls name. */
    public record Session(Instant started, Set<String> paths) {}

    /** A model's tokens on one day. */
    public record Spent(Instant day, String model, long input, long output, long cacheRead, long cacheWrite) {}

    /** {@code authors} accepts the addresses of the subject. */
    public static Activity of(Ledger ledger, Predicate<String> authors) {
        Map<String, Session> sessions = new HashMap<>();
        ledger.forEach(
                "SELECT id, user_email, epoch_ms(coalesce(started_at, captured_at)) FROM sessions WHERE parent_session_id IS NULL",
                row -> {
                    if (authors.test(row.text(2))) {
                        sessions.put(row.text(1), new Session(requireNonNull(row.time(3)), new HashSet<>()));
                    }
                });
        ledger.forEach(
                "SELECT DISTINCT coalesce(parent_session_id, s.id), path FROM call_records JOIN sessions s ON s.id = session_id WHERE path IS NOT NULL",
                row -> Optional.ofNullable(sessions.get(row.text(1)))
                        .ifPresent(session -> session.paths().add(row.text(2))));
        List<Spent> tokens = new ArrayList<>();
        ledger.forEach("""
                SELECT user_email, epoch_ms(date_trunc('day', coalesce(ts, started_at, captured_at))::TIMESTAMP), coalesce(model, 'unknown'),
                       sum(input_tokens), sum(output_tokens), sum(cache_read_tokens), sum(cache_write_tokens)
                FROM token_usage JOIN session_records s ON s.id = session_id GROUP BY ALL""", row -> {
            if (authors.test(row.text(1))) {
                tokens.add(new Spent(
                        requireNonNull(row.time(2)),
                        row.text(3),
                        row.number(4),
                        row.number(5),
                        row.number(6),
                        row.number(7)));
            }
        });
        return new Activity(List.copyOf(sessions.values()), tokens);
    }
}
