package rekal.engine.show;

import static org.apiguardian.api.API.Status.STABLE;

import java.util.List;
import org.apiguardian.api.API;
import rekal.capture.ledger.StoredCall;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.index.link.Footprint;

/**
 * Some turns of a session.
 *
 * @param totalTurns how many it has of the role that was asked for
 * @param offset the place of the first of {@code turns} among those
 */
@API(status = STABLE)
public record Conversation(
        StoredSession session,
        Footprint footprint,
        List<StoredSession> subagents,
        int totalTurns,
        int offset,
        List<StoredTurn> turns,
        List<StoredCall> calls) {
    public boolean hasMore() {
        return offset + turns.size() < totalTurns;
    }

    public Conversation with(Footprint known) {
        return new Conversation(session, known, subagents, totalTurns, offset, turns, calls);
    }
}
