package rekal.search.standing;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.NavigableMap;
import rekal.capture.session.Role;
import rekal.index.survival.TracedEdit;
import rekal.search.statement.TurnRef;

/**
 * The edits that a turn may be about.
 *
 * @param work that of the family which made them
 */
record Subject(SessionWork work, List<TracedEdit> edits, Tie tie) {
    /** How the turn is tied to the edits. */
    enum Tie {
        /** They are its own exchange's. */
        OWN,
        /** It led to them, as a plan or a proposal. Its words may also name the session's other lines. */
        LED_TO,
        /** They are only near it, so it is about code only if its words say so. */
        NEAR
    }

    /** Talk that is more exchanges away from an edit is not near it. */
    private static final int NEAR_EXCHANGES = 2;

    /** For a turn of the family's member with that number. */
    static Subject of(TurnRef turn, int member, int exchange, SessionWork work) {
        List<TracedEdit> own = work.edits().stream()
                .filter(traced -> member != work.head() && traced.member() == member)
                .toList();
        NavigableMap<Integer, List<TracedEdit>> editing = work.byExchange();
        if (!own.isEmpty()) {
            return new Subject(work, own, Tie.OWN);
        }
        if (turn.role() == Role.SUMMARY) {
            return new Subject(
                    work,
                    editing.headMap(exchange, true).values().stream()
                            .flatMap(List::stream)
                            .toList(),
                    Tie.NEAR);
        }
        if (turn.role() == Role.PLAN && member == work.head()) {
            return new Subject(work, work.carryingOut(turn.index(), 0), Tie.LED_TO);
        }
        if (editing.containsKey(exchange)) {
            return new Subject(work, requireNonNull(editing.get(exchange)), Tie.OWN);
        }
        if (editing.containsKey(exchange + 1)) {
            return new Subject(work, requireNonNull(editing.get(exchange + 1)), Tie.LED_TO);
        }
        return new Subject(
                work,
                editing.subMap(exchange - NEAR_EXCHANGES, true, exchange + NEAR_EXCHANGES, true).values().stream()
                        .flatMap(List::stream)
                        .toList(),
                Tie.NEAR);
    }
}
