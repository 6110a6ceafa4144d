package rekal.search.digest;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredTurn;
import rekal.search.reason.Remark;

/**
 * A remark that a digest may quote.
 *
 * @param merit what its wording and its place say for it
 * @param focus see {@link Focus}
 * @param answering see {@link Point}
 */
record Candidate(
        TurnRange stretch,
        StoredTurn turn,
        Remark remark,
        Point.Kind kind,
        String text,
        Set<String> terms,
        double merit,
        double focus,
        @Nullable String answering) {
    static final Comparator<Candidate> IN_TIME = Comparator.comparing(
                    (Candidate candidate) -> candidate.stretch.timeOf(candidate.turn))
            .thenComparing(candidate -> candidate.stretch.session().id())
            .thenComparingInt(candidate -> candidate.turn.index())
            .thenComparingInt(candidate -> candidate.remark.first());

    boolean sharesTurnWith(Candidate other) {
        return turn.index() == other.turn.index() && sharesSessionWith(other);
    }

    boolean sharesSessionWith(Candidate other) {
        return stretch.session().id().equals(other.stretch.session().id());
    }

    boolean follows(Candidate other) {
        return sharesSessionWith(other)
                ? turn.index() > other.turn.index()
                : stretch.timeOf(turn).isAfter(other.stretch.timeOf(other.turn));
    }

    Point.Source source() {
        return Point.Source.of(stretch.session(), turn);
    }

    Point point() {
        return new Point(kind, text, List.of(source()), answering);
    }
}
