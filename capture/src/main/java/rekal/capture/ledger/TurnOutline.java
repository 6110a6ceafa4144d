package rekal.capture.ledger;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rekal.capture.session.Role;

/**
 * Where a turn stands in its session, without its text.
 *
 * @param batch the one that first stored it
 */
public record TurnOutline(
        int index, UUID key, Role role, @Nullable Instant time, long batch) {
    /** The batch of a turn that is about to be stored. */
    public static final long NEW = Long.MAX_VALUE;

    /** A session's turns, in order. */
    public static List<TurnOutline> of(Ledger ledger, String sessionId) {
        return ledger.select(
                """
                SELECT turn_index, record_key, min(role), epoch_ms(min(ts)), min(batch) FROM turn_records
                WHERE session_id IN %s AND record_key IS NOT NULL GROUP BY turn_index, record_key ORDER BY turn_index""".formatted(Sql.among(List.of(sessionId))),
                row -> new TurnOutline(row.integer(1), row.key(2), Role.of(row.text(3)), row.time(4), row.number(5)));
    }

    public boolean isNew() {
        return batch == NEW;
    }
}
