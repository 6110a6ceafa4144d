package rekal.capture.ledger;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A commit at which something was captured.  */
public record Checkpoint(
        String id,
        String sha,

        @Nullable String branch,
        @Nullable String author,
        Instant time,
        List<Part> sessions) {
    /** The turns that the checkpoint added to a session. Both ends are null when it added tool calls alone. */
    public record Part(
            String sessionId,
            String nativeId,
            String source,
            String title,
            @Nullable Integer firstTurn,
            @Nullable Integer lastTurn) {}

    /** The newest checkpoints, newest first. */
    public static List<Checkpoint> newest(Ledger ledger, int limit) {
        String newest = "SELECT * FROM checkpoints ORDER BY batch DESC, ts DESC, id DESC LIMIT ?";
        Map<String, List<Part>> parts = new HashMap<>();
        ledger.forEach(
                "SELECT checkpoint_id, s.id, native_id, source, title, min(first_turn), max(last_turn)"
                        + " FROM checkpoint_sessions JOIN sessions s ON s.id = session_id"
                        + " WHERE checkpoint_id IN (SELECT id FROM (" + newest + ")) GROUP BY ALL ORDER BY s.id",
                row -> parts.computeIfAbsent(row.text(1), _ -> new ArrayList<>())
                        .add(new Part(
                                row.text(2), row.text(3), row.text(4), row.text(5), (Integer) row.value(6), (Integer)
                                        row.value(7))),
                limit);

        return ledger.select(
                "SELECT id, git_sha, git_branch, user_email, epoch_ms(ts) FROM (" + newest + ")",
                row -> new Checkpoint(
                        row.text(1),
                        row.text(2),
                        row.textOrNull(3),
                        row.textOrNull(4),
                        requireNonNull(row.time(5)),
                        parts.getOrDefault(row.text(1), List.of())),
                limit);
    }
}
