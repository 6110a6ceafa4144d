package rekal.capture.ledger;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A commit at which something was captured.  */
public record Checkpoint(
        String id,
        String sha,

        @Nullable String branch,
        @Nullable String author,
        Instant time,
        List<Part> sessions) {
    private static final String COLUMNS = "SELECT id, git_sha, git_branch, user_email, epoch_ms(ts) FROM ";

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
                COLUMNS + "(" + newest + ")", row -> of(row, parts.getOrDefault(row.text(1), List.of())), limit);
    }

    /** The ids of all. */
    public static Set<String> ids(Ledger ledger) {
        return Set.copyOf(ledger.select("SELECT id FROM checkpoints", row -> row.text(1)));
    }

    /** The time of a commit's first one. */
    public static Optional<Instant> firstTimeOf(Ledger ledger, String commit) {
        return ledger
                .select(
                        "SELECT epoch_ms(ts) FROM checkpoints WHERE git_sha = ? ORDER BY ts LIMIT 1",
                        row -> requireNonNull(row.time(1)),
                        commit)
                .stream()
                .findFirst();
    }

    /** Those whose id starts with a prefix, without their sessions. */
    public static List<Checkpoint> startingWith(Ledger ledger, String prefix) {
        return ledger.select(
                COLUMNS + "checkpoints WHERE starts_with(id, upper(?))", row -> of(row, List.of()), prefix);
    }

    private static Checkpoint of(QueryRow row, List<Part> sessions) {
        return new Checkpoint(
                row.text(1), row.text(2), row.textOrNull(3), row.textOrNull(4), requireNonNull(row.time(5)), sessions);
    }

    /** A commit at which a session was captured, and its last turn then; null if only calls were new. */
    public record Captured(
            String sessionId, String commit, @Nullable Integer lastTurn) {}

    public static List<Captured> capturesOf(Ledger ledger, Collection<String> sessions) {
        return ledger.select(
                "SELECT session_id, git_sha, last_turn FROM checkpoint_sessions JOIN checkpoints ON id = checkpoint_id WHERE session_id IN "
                        + Sql.among(sessions),
                row -> new Captured(row.text(1), row.text(2), row.value(3) == null ? null : row.integer(3)));
    }
}
