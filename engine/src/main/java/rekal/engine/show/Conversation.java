package rekal.engine.show;

import static org.apiguardian.api.API.Status.STABLE;

import java.util.List;
import java.util.Map;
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
 * @param cited the statements that notes cite of the turns that have expired or were not shared, by each turn's index
 */
@API(status = STABLE)
public record Conversation(
        StoredSession session,
        Footprint footprint,
        List<StoredSession> subagents,
        int totalTurns,
        int offset,
        List<StoredTurn> turns,
        List<StoredCall> calls,
        Map<Integer, List<String>> cited) {
    public boolean hasMore() {
        return offset + turns.size() < totalTurns;
    }

    public Conversation with(Footprint known) {
        return new Conversation(session, known, subagents, totalTurns, offset, turns, calls, cited);
    }

    public List<String> citedOf(StoredTurn turn) {
        return cited.getOrDefault(turn.index(), List.of());
    }

    /** The turns for plain text, in which what is {@link #cited} follows the content under a label. */
    public List<StoredTurn> labelledTurns() {
        return turns.stream()
                .map(turn -> new StoredTurn(
                        turn.index(),
                        turn.role(),
                        CitedTurns.labelled(turn.content(), citedOf(turn)),
                        turn.time(),
                        turn.abandoned()))
                .toList();
    }
}
