package rekal.search.digest;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import rekal.capture.ledger.StoredNote;
import rekal.capture.session.Role;
import rekal.search.quote.Candidate;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Neighbours;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.statement.Label;
import rekal.search.statement.Splitter;

/** Tells which open ends their own session went on to do, or took back. Git cannot tell that where the lines have other words. */
record LaterTalk(TurnRange session, Splitter splitter) {
    /** Of some of the session's open ends, those that no later turn or note closes. */
    List<Candidate<Said>> leavingOpen(List<Candidate<Said>> ends) {
        if (ends.isEmpty()) {
            return ends;
        }
        List<Candidate<Said>> closers = Stream.concat(notes(), quotes()).toList();
        CosineSimilarity similarity = new CosineSimilarity(Stream.concat(closers.stream(), ends.stream())
                .map(Candidate::quote)
                .toList());
        List<Candidate<Said>> open = new ArrayList<>(ends);
        for (Candidate<Said> end : ends) {
            similarity.sharingATerm(end.quote(), (other, cosine) -> {
                if (other < closers.size()
                        && cosine >= Ranker.DIGEST.threshold(Threshold.ECHOES)
                        && isLater(
                                closers.get(other).detail().point(),
                                end.detail().point())) {
                    open.remove(end);
                }
            });
        }
        return open;
    }

    /** A writer tells what held at the end of all that it read, so no note closes another of its own call. */
    private boolean isLater(Point closer, Point end) {
        StoredNote first = end.note();
        StoredNote second = closer.note();
        boolean ofOneCall = first != null && second != null && first.call().equals(second.call());
        return !ofOneCall && lastTurnOf(closer) > lastTurnOf(end);
    }

    private int lastTurnOf(Point point) {
        return point.sources().stream()
                .mapToInt(source -> source.sessionId().equals(session.session().id()) || source.time() == null
                        ? source.turn()
                        : session.turnAt(source.time().toEpochMilli()))
                .max()
                .orElseThrow();
    }

    private Stream<Candidate<Said>> notes() {
        return session.notes().stream()
                .filter(note -> note.kind() != Point.Kind.OPEN && note.kind() != Point.Kind.CAUSE)
                .map(note -> Said.ofNote(session, note, splitter));
    }

    private Stream<Candidate<Said>> quotes() {
        return session.unnoted().turns().stream()
                .filter(turn -> !turn.abandoned() && turn.role() != Role.SUMMARY)
                .flatMap(turn ->
                        Neighbours.quotes(session.statementsOf(turn, splitter), Neighbours.Reach.NEEDED).stream()
                                .filter(LaterTalk::closes)
                                .map(quote -> Ranker.DIGEST.rank(
                                        quote,
                                        FeatureVector.NONE,
                                        Said.in(session, turn, Point.Kind.DECISION, quote.text(), null))));
    }

    /** It reports the work, asks for it or turns it down, and does not put it off again. */
    private static boolean closes(Quote quote) {
        boolean settles = quote.is(Label.ACTION)
                || quote.is(Label.OUTCOME)
                || quote.is(Label.REJECTION)
                || quote.is(Label.REFUSAL);
        return settles && !quote.is(Label.DEFERRAL) && !quote.is(Label.OPEN) && !quote.isQuestion();
    }
}
