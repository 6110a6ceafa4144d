package rekal.search.digest;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredTurn;
import rekal.search.quote.Candidate;

/**
 * What a digest shows of a quote, and where it is from.
 *
 * @param answering see {@link Point}
 */
record Said(
        TurnRange range,
        StoredTurn turn,
        Point.Kind kind,
        String text,
        @Nullable String answering) {
    static final Comparator<Candidate<Said>> IN_TIME = Comparator.comparing(
                    (Candidate<Said> candidate) -> candidate.detail().time())
            .thenComparing(candidate -> candidate.quote().turn().source())
            .thenComparingInt(candidate -> candidate.quote().turn().index())
            .thenComparingInt(candidate -> candidate.quote().first().place());

    private Instant time() {
        return range.timeOf(turn);
    }

    boolean follows(Said other) {
        return range.session().id().equals(other.range.session().id())
                ? turn.index() > other.turn.index()
                : time().isAfter(other.time());
    }

    Point.Source source() {
        return Point.Source.of(range.session(), turn);
    }

    Point point() {
        return new Point(kind, text, List.of(source()), answering);
    }
}
