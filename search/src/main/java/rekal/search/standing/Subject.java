package rekal.search.standing;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntHashSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import rekal.capture.ledger.StoredNote;
import rekal.capture.session.Role;
import rekal.index.link.LineChanges;
import rekal.index.survival.TracedEdit;
import rekal.index.survival.TracedLine;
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

    /** The family's edits, cut down to some lines that were committed. Empty if none of them tells anything. */
    static Optional<Subject> ofLines(List<StoredNote.Anchor> anchors, SessionWork work) {
        Map<String, IntHashSet> ids = new HashMap<>();
        anchors.forEach(anchor -> Arrays.stream(anchor.hashes())
                .mapToInt(LineChanges::idOf)
                .forEach(ids.computeIfAbsent(anchor.path(), _ -> new IntHashSet())::add));
        List<TracedEdit> edits = new ArrayList<>();
        for (TracedEdit traced : work.edits()) {
            IntHashSet wanted = ids.get(traced.edit().path());
            List<TracedLine> lines = traced.lines().stream()
                    .filter(line -> wanted != null && wanted.contains(line.id()))
                    .toList();
            if (!lines.isEmpty()) {
                edits.add(new TracedEdit(traced.member(), traced.edit(), traced.spent(), traced.leftOut(), lines));
            }
        }
        return edits.isEmpty() ? Optional.empty() : Optional.of(new Subject(work, edits, Tie.OWN));
    }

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
