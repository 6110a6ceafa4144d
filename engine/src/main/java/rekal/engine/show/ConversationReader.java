package rekal.engine.show;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.ledger.CallDetail;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.SessionNames;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.StoredCall;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.engine.core.ReadView;
import rekal.index.link.Footprint;
import rekal.search.Provenance;

/** Reads parts of sessions from the ledger, for one caller. Each method gives nothing when no session has the name. */
public record ConversationReader(ReadView view) {
    /** With what became of the session's code. */
    public Optional<Conversation> show(ShowRequest request) {
        return read(request).map(found -> {
            Footprint footprint = footprint(found.session());
            return found.with(request.asOf() == null ? footprint : footprint.asOf(request.asOf()));
        });
    }

    /** Every turn. The footprint is left empty. */
    public Optional<Conversation> whole(String session) {
        return read(ShowRequest.whole(session));
    }

    /** How each tool call of a session ended, by its order. */
    public Map<Integer, CallDetail> callDetails(StoredSession session) {
        return view.ledger(ledger -> new Sessions(ledger).details(session.id()));
    }

    /** Whether this clone would have the session's code if that had been kept. */
    public boolean isInThisClone(StoredSession session) {
        Provenance provenance = view.linksOf(List::of);
        return view.index((snapshot, _) -> provenance.standingIn(snapshot).isInThisClone(session.number()));
    }

    private Footprint footprint(StoredSession session) {
        Provenance provenance = view.linksOf(List::of);
        return view.index((snapshot, _) -> session.number()
                        < snapshot.families().size()
                ? provenance
                        .footprints(snapshot, List.of(snapshot.families().group(session.number())))
                        .getFirst()
                : Footprint.NONE);
    }

    private Optional<Conversation> read(ShowRequest request) {
        return view.ledger(
                ledger -> new SessionNames(ledger).resolve(request.session()).map(id -> read(ledger, id, request)));
    }

    private static Conversation read(Ledger ledger, String id, ShowRequest request) {
        Sessions sessions = new Sessions(ledger);
        Sessions.Family family = sessions.family(id, request.asOf());
        StoredSession session = family.session();
        List<StoredTurn> stored = sessions.turns(Map.of(id, 0)).getOrDefault(id, List.of()).stream()
                .filter(turn -> request.role() == null || turn.role() == request.role())
                .filter(turn -> wasKnown(requireNonNullElse(turn.time(), session.startedAt()), request))
                .toList();
        Integer centre = request.turn();
        CitedTurns cited = new CitedTurns(stored, session, ledger);
        List<StoredTurn> all = cited.shown(stored, turn -> request.tools() || (centre != null && centre == turn));
        int from = Math.min(all.size(), request.offset());
        long to = from + (long) request.limit();
        if (centre != null) {
            requireTurn(session, centre);
            int at = (int) all.stream().filter(turn -> turn.index() < centre).count();
            from = Math.max(0, at - Math.min(request.context(), (request.limit() - 1) / 2));
            to = Math.min(at + 1L + request.context(), from + (long) request.limit());
        }
        List<StoredTurn> turns = all.subList(from, (int) Math.min(all.size(), to));
        List<StoredSession> subagents = family.subagents().stream()
                .filter(subagent -> wasKnown(subagent.startedAt(), request))
                .toList();
        return new Conversation(
                session,
                Footprint.NONE,
                subagents,
                all.size(),
                from,
                turns,
                request.tools() ? callsAmong(turns, session, sessions, request) : List.of(),
                cited.statementsOf(turns));
    }

    private static List<StoredCall> callsAmong(
            List<StoredTurn> turns, StoredSession session, Sessions sessions, ShowRequest request) {
        Set<Integer> shown = turns.stream().map(StoredTurn::index).collect(Collectors.toSet());
        return sessions.allCalls(session.id()).stream()
                .filter(call -> session.turnCount() == 0 || shown.contains(call.turn()))
                .filter(call -> wasKnown(call.time(), request))
                .toList();
    }

    private static boolean wasKnown(@Nullable Instant time, ShowRequest request) {
        return request.asOf() == null || time == null || !time.isAfter(request.asOf());
    }

    /** The tool calls of a session without words follow "turn 0". */
    public static int lastTurn(StoredSession session) {
        return Math.max(0, session.turnCount() - 1);
    }

    public static void requireTurn(StoredSession session, int turn) {
        if (turn < 0 || turn > lastTurn(session)) {
            throw new RekalException("session " + session.shortId() + " has no turn " + turn + ". Its last is "
                    + lastTurn(session) + ".");
        }
    }
}
