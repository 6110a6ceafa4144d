package rekal.search.digest;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredTurn;
import rekal.search.quote.Candidate;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.standing.Standing;
import rekal.search.statement.Splitter;
import rekal.search.statement.TurnRef;

/**
 * What a digest shows of a quote, and when it was said.
 *
 * @param focus that of the turns that it is from
 */
record Said(Point point, Instant time, Focus focus) {
    static final Comparator<Candidate<Said>> IN_TIME = Comparator.comparing(
                    (Candidate<Said> candidate) -> candidate.detail().time())
            .thenComparing(candidate -> candidate.quote().turn().source())
            .thenComparingInt(candidate -> candidate.quote().turn().index())
            .thenComparingInt(candidate -> candidate.quote().first().place());

    /** Not yet filed or judged. For {@code answering}, see {@link Point}. */
    static Said in(TurnRange range, StoredTurn turn, Point.Kind kind, String text, @Nullable String answering) {
        List<Point.Source> sources = List.of(Point.Source.of(range.session(), turn));
        return new Said(
                new Point(kind, text, sources, answering, null, Standing.UNKNOWN), range.timeOf(turn), range.focus());
    }

    /** A note of a range, as if it were a quote of its first source. */
    static Candidate<Said> ofNote(TurnRange range, Point note, Splitter splitter) {
        Point.Source source = note.sources().getFirst();
        TurnRef turn = new TurnRef(source.sessionId(), source.turn(), source.role(), source.time());
        Quote quote = Quote.ofText(splitter, turn, note.text());
        Instant time = requireNonNullElse(source.time(), range.session().startedAt());
        return Ranker.NOTES.rank(
                quote, range.focus().on(quote).orElse(FeatureVector.NONE), new Said(note, time, range.focus()));
    }

    static Candidate<Said> with(Candidate<Said> candidate, Point point) {
        Said said = candidate.detail();
        return new Candidate<>(
                candidate.quote(), candidate.features(), candidate.score(), new Said(point, said.time, said.focus));
    }

    Point.Kind kind() {
        return point.kind();
    }

    String text() {
        return point.text();
    }

    /** Only for a quote of a conversation. */
    Point.Source source() {
        return point.sources().getFirst();
    }

    boolean follows(Said other) {
        return source().sessionId().equals(other.source().sessionId())
                ? source().turn() > other.source().turn()
                : time.isAfter(other.time);
    }
}
