package rekal.capture.ingest;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import rekal.capture.ledger.KnownRecords;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.TurnOutline;
import rekal.capture.session.Event;

/**
 * Places the tool calls and results that an earlier reader missed in the middle of a session.
 *
 * <p>A call names the turn that it followed. So it can be stored last, and still be linked, shared, rewound and forgotten with that
 * turn. If that turn is not stored, the call stays out too. For one reading.
 */
final class MissedCalls {
    /**
     * @param events with a repeat for each call that must stay out, and for its result
     * @param turns by the key of each that was placed, the index of the turn that it followed
     */
    record Placed(List<Event> events, Map<UUID, Integer> turns) {}

    private record Call(String session, long call) {}

    /** The last turn of a session that has been passed. */
    private sealed interface After {
        record Stored(int index) implements After {}

        /** This batch adds it at the session's end, so the calls after it need no other place. */
        record Appended() implements After {}

        /** It stays out, or is another session's, or there is none. */
        record Nothing() implements After {}
    }

    private final Ledger ledger;
    private final KnownRecords known;
    private final BatchSessions sessions;
    private final Set<UUID> onlyInOrder;
    private final Map<String, Map<UUID, Integer>> indexes = new HashMap<>();
    private final Map<String, List<String>> subagents = new HashMap<>();

    MissedCalls(Ledger ledger, KnownRecords known, BatchSessions sessions, Set<UUID> onlyInOrder) {
        this.ledger = ledger;
        this.known = known;
        this.sessions = sessions;
        this.onlyInOrder = onlyInOrder;
    }

    /** {@code events} are the reading's in their places, some of them moved or made repeats by now. */
    Placed place(List<Event> events, int lastKnown, BatchBuilder.Input reading) {
        Map<UUID, Integer> turns = new HashMap<>();
        if (events.subList(0, lastKnown).stream().noneMatch(event -> isMissed(event, reading))) {
            return new Placed(events, turns);
        }
        Map<String, After> passed = new HashMap<>();
        Set<Call> unplaced = new HashSet<>();
        List<Event> placed = new ArrayList<>(events);
        for (int at = 0; at < reading.events().size(); at++) {
            if (!(reading.events().get(at) instanceof Event.Keyed told)) {
                continue;
            }
            OpenSession session = sessions.find(told.session());
            if (session == null || indexesOf(session).isEmpty()) {
                continue;
            }
            After after = passed.getOrDefault(session.id(), new After.Nothing());
            Event event = events.get(at);
            if (told instanceof Event.Turn) {
                passed.put(session.id(), after(event, session, after));
            } else if (event instanceof Event.ToolResult result
                    && unplaced.contains(new Call(session.id(), result.call()))) {
                keepOut(result, at, placed);
            } else if (at < lastKnown && isMissed(event, reading)) {
                if (after instanceof After.Stored(int index)) {
                    turns.put(told.key(), index);
                } else if (after instanceof After.Nothing && event instanceof Event.ToolCall call) {
                    unplaced.add(new Call(session.id(), call.call()));
                    keepOut(call, at, placed);
                }
            }
        }
        return new Placed(placed, turns);
    }

    private boolean isMissed(Event event, BatchBuilder.Input reading) {
        return (event instanceof Event.ToolCall || event instanceof Event.ToolResult)
                && event instanceof Event.Keyed keyed
                && known.sessionOf(keyed.key()) == null
                && (reading.isRetold() || onlyInOrder.contains(keyed.key()));
    }

    /** One that counts only in order is never appended anyway. It gets no repeat, since the session that it was copied from may place it. */
    private void keepOut(Event.Keyed event, int at, List<Event> placed) {
        if (!onlyInOrder.contains(event.key()) && known.sessionOf(event.key()) == null) {
            placed.set(at, new Event.Repeat(event.session(), event.key()));
        }
    }

    /** A missed turn goes with the exchange of the stored one before it, and so do its calls. */
    private After after(Event event, OpenSession session, After before) {
        if (!(event instanceof Event.Turn turn)) {
            return new After.Nothing();
        }
        Integer index = indexesOf(session).get(turn.key());
        if (index != null) {
            return new After.Stored(index);
        }
        String holder = known.sessionOf(turn.key());
        if (MissedTurns.isMoved(turn) || (holder != null && subagentsOf(session).contains(holder))) {
            return before;
        }
        return holder == null && !onlyInOrder.contains(turn.key()) ? new After.Appended() : new After.Nothing();
    }

    private Map<UUID, Integer> indexesOf(OpenSession session) {
        return indexes.computeIfAbsent(
                session.id(),
                _ -> session.outline().stream()
                        .collect(Collectors.toMap(TurnOutline::key, TurnOutline::index, Math::max)));
    }

    private List<String> subagentsOf(OpenSession session) {
        return subagents.computeIfAbsent(session.id(), new Sessions(ledger)::subagents);
    }
}
