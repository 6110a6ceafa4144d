package rekal.engine.recall;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import rekal.capture.RekalException;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.index.link.Footprint;

/**
 * Some turns of a session.
 *
 * @param totalTurns how many it has of the role that was asked for
 * @param offset the place of the first of {@code turns} among those
 */
public record Conversation(
        StoredSession session,
        Footprint footprint,
        List<StoredSession> subagents,
        int totalTurns,
        int offset,
        List<StoredTurn> turns,
        List<Sessions.StoredCall> calls) {
    public boolean hasMore() {
        return offset + turns.size() < totalTurns;
    }

    public Conversation with(Footprint known) {
        return new Conversation(session, known, subagents, totalTurns, offset, turns, calls);
    }

    /** The tool calls of a session without words follow "turn 0". */
    static int lastTurn(StoredSession session) {
        return Math.max(0, session.turnCount() - 1);
    }

    static void requireTurn(StoredSession session, int turn) {
        if (turn < 0 || turn > lastTurn(session)) {
            throw new RekalException("session " + session.shortId() + " has no turn " + turn + ". Its last is "
                    + lastTurn(session) + ".");
        }
    }

    /** Empty when no session has that name. The footprint is left empty. */
    public static Optional<Conversation> read(Ledger ledger, ShowRequest request) {
        Sessions sessions = new Sessions(ledger);
        return sessions.resolve(request.session()).map(id -> {
            Sessions.Family family = sessions.family(id, request.asOf());
            StoredSession session = family.session();
            List<StoredTurn> all = sessions.turns(Map.of(id, 0)).getOrDefault(id, List.of()).stream()
                    .filter(turn -> request.role() == null || turn.role() == request.role())
                    .filter(turn -> request.isKnown(requireNonNullElse(turn.time(), session.startedAt())))
                    .toList();
            int from = Math.min(all.size(), request.offset());
            long to = from + (long) request.limit();
            Integer centre = request.turn();
            if (centre != null) {
                requireTurn(session, centre);
                int at =
                        (int) all.stream().filter(turn -> turn.index() < centre).count();
                from = Math.max(0, at - Math.min(request.context(), (request.limit() - 1) / 2));
                to = Math.min(at + 1L + request.context(), from + (long) request.limit());
            }
            List<StoredTurn> turns = all.subList(from, (int) Math.min(all.size(), to));
            Set<Integer> shown = turns.stream().map(StoredTurn::index).collect(Collectors.toSet());
            List<Sessions.StoredCall> calls = !request.tools()
                    ? List.of()
                    : sessions.calls(Map.of(id, 0)).getOrDefault(id, List.of()).stream()
                            .filter(call -> session.turnCount() == 0 || shown.contains(call.turn()))
                            .filter(call -> request.isKnown(call.time()))
                            .toList();
            return new Conversation(
                    session,
                    Footprint.NONE,
                    family.subagents().stream()
                            .filter(subagent -> request.isKnown(subagent.startedAt()))
                            .toList(),
                    all.size(),
                    from,
                    turns,
                    calls);
        });
    }
}
