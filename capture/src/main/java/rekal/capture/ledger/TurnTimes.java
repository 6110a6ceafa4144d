package rekal.capture.ledger;

import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import rekal.capture.session.SessionRef;

/** Finds turns by their time. One that has none counts as said when it was captured. */
public record TurnTimes(Ledger ledger) {
    private static final int OPENING_LENGTH = 80;

    /** A turn, by its session and its index. */
    public record Place(String sessionId, int turn) {}

    /** When a turn was said, and its first words. */
    public record Opening(long epochMillis, String words) {}

    /** By session, the indexes of those after one moment and up to another. */
    public Map<String, Set<Integer>> between(Instant after, Instant until) {
        Map<String, Set<Integer>> turns = new HashMap<>();
        ledger.forEach(
                "SELECT session_id, turn_index FROM turn_records t JOIN batches b USING (batch) WHERE epoch_ms(coalesce(t.ts, b.ts)) BETWEEN ? + 1 AND ?",
                row -> turns.computeIfAbsent(row.text(1), _ -> new HashSet<>()).add(row.integer(2)),
                after.toEpochMilli(),
                until.toEpochMilli());
        return turns;
    }

    /** The last up to a moment in one of this clone's own sessions. One on the given branch within the hour before goes first. */
    public Optional<Place> lastOwn(Instant until, String branch) {
        return ledger.select("""
                        SELECT session_id, turn_index FROM turn_records t JOIN batches b USING (batch)
                        WHERE epoch_ms(coalesce(t.ts, b.ts)) <= $1 AND b.kind <> 'sync'
                            AND session_id IN (SELECT id FROM session_records WHERE parent_native_id IS NULL)
                        ORDER BY coalesce(t.branch = $2 AND epoch_ms(t.ts) > $1 - 3600000, false) DESC, coalesce(t.ts, b.ts) DESC, turn_index DESC LIMIT 1""", row -> new Place(row.text(1), row.integer(2)), until.toEpochMilli(), branch).stream()
                .findFirst();
    }

    /** Passes those of every session that is a known agent's. */
    public void forEachOfAgents(Consumer<Opening> action) {
        ledger.forEach(
                "SELECT epoch_ms(ts), left(content, " + OPENING_LENGTH
                        + ") FROM turn_records WHERE session_id IN (SELECT id FROM session_records WHERE source <> ?)",
                row -> action.accept(new Opening(row.number(1), row.text(2))),
                SessionRef.IMPORTED);
    }
}
