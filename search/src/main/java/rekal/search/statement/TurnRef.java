package rekal.search.statement;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;

/**
 * Where a statement was made: in a turn of a session, or in a commit's message.
 *
 * @param source the session's id, or the commit's hash
 * @param role null for a commit's message and for a tool call
 * @param time null if the transcript gave none
 */
public record TurnRef(
        String source,
        int index,
        @Nullable Role role,
        @Nullable Instant time) {
    /** For a text that is only labelled, such as a query. */
    public static final TurnRef NONE = new TurnRef("", 0, null, null);

    public static TurnRef of(String sessionId, StoredTurn turn) {
        return new TurnRef(sessionId, turn.index(), turn.role(), turn.time());
    }
}
