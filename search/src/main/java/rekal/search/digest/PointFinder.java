package rekal.search.digest;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.reader.OwnOutput;
import rekal.capture.session.Role;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Neighbours;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Shortener;
import rekal.search.statement.Label;
import rekal.search.statement.Options;
import rekal.search.statement.Splitter;
import rekal.search.statement.Statement;

/** Finds the quotes of one session that make sense with nothing around them, tells what kind of point each is, and ranks them. */
final class PointFinder {
    private static final int SHORTEST_TITLE = 18;
    private static final int LONGEST_REQUEST = 240;

    /** A refusal with fewer terms does not name what it refuses. */
    private static final int TERMS_OF_A_WHOLE_REFUSAL = 4;

    private final TurnRange range;
    private final Splitter splitter;
    private final List<Candidate<Said>> found = new ArrayList<>();

    private PointFinder(TurnRange range, Splitter splitter) {
        this.range = range;
        this.splitter = splitter;
    }

    static List<Candidate<Said>> in(TurnRange range, Splitter splitter) {
        PointFinder finder = new PointFinder(range, splitter);
        IntStream.range(0, range.turns().size()).forEach(finder::read);
        return finder.found;
    }

    /** The opening of the first turn that asks for something, if the digest's focus lets it through. */
    static Optional<Candidate<Said>> request(TurnRange range, Splitter splitter) {
        for (StoredTurn turn : range.turns()) {
            List<Statement> statements =
                    turn.role() == Role.HUMAN && !turn.abandoned() ? range.statementsOf(turn, splitter) : List.of();
            if (Quote.ofAll(statements).filter(Quote::isInformative).isPresent()) {
                Quote opening = Neighbours.from(statements.getFirst(), statements, LONGEST_REQUEST);
                String text = Shortener.of(OwnOutput.without(turn.content()), LONGEST_REQUEST);
                Said said = Said.in(range, turn, Point.Kind.GOAL, text, null);
                return range.focus().on(opening).map(_ -> Ranker.DIGEST.rank(opening, FeatureVector.NONE, said));
            }
        }
        return Optional.empty();
    }

    private void read(int at) {
        StoredTurn turn = range.turns().get(at);
        // A summary retells turns that are here already, or that were not asked for.
        boolean retells = turn.role() == Role.SUMMARY && turn.index() > 0;
        if (retells || (turn.abandoned() && turn.role() != Role.HUMAN)) {
            return;
        }
        List<Statement> statements = range.statementsOf(turn, splitter);
        if (Quote.ofAll(statements)
                .filter(quote -> quote.isInformative() || quote.is(Label.REFUSAL))
                .isPresent()) {
            List<Quote> quotes = Neighbours.quotes(statements, Neighbours.Reach.NEEDED);
            // Of what was taken back, only the opening of the request is told.
            int count = turn.abandoned() ? Math.min(1, quotes.size()) : quotes.size();
            for (int number = 0; number < count; number++) {
                add(at, quotes.get(number), number);
            }
        }
    }

    private void add(int at, Quote own, int number) {
        StoredTurn turn = range.turns().get(at);
        boolean refusal =
                TurnRange.isTyped(turn) && (turn.abandoned() || (own.first().is(Label.REFUSAL) && !own.isQuestion()));
        if (!refusal && !isPlansTitle(own) && !own.standsAlone()) {
            return;
        }
        boolean vague = refusal
                && !turn.abandoned()
                && (own.terms().size() < TERMS_OF_A_WHOLE_REFUSAL
                        || !Options.pickedBy(own.text()).isEmpty());
        Optional<Quote> answered = vague ? Antecedent.of(range, at, own, splitter) : Optional.empty();
        Quote quote = answered.map(own::answering).orElse(own);
        if (quote.terms().isEmpty() || range.focus().on(quote).isEmpty()) {
            return;
        }
        Point.Kind kind = refusal ? Point.Kind.REJECTED : kindOf(at, quote, number);
        FeatureVector features = FeatureVector.NONE
                .with(Feature.HUMAN, TurnRange.isTyped(turn))
                .with(Feature.PLAN, turn.role() == Role.PLAN)
                .with(Feature.CLOSING, range.closes(at))
                .with(Feature.IN_PASSING, isInPassing(at) && !quote.is(Label.CAUSE) && !quote.is(Label.REJECTION))
                .with(Feature.OPENING, 1 / Math.sqrt(number + 1))
                .with(Feature.GOAL, kind == Point.Kind.GOAL)
                .with(Feature.OPEN_END, kind == Point.Kind.OPEN)
                .with(
                        Feature.REFUSAL,
                        refusal && answered.filter(Quote::isQuestion).isEmpty())
                .with(
                        Feature.QUESTION,
                        kind != Point.Kind.GOAL
                                && TurnRange.isTyped(turn)
                                && turn.content().contains("?"));
        Said said = Said.in(
                range,
                turn,
                kind,
                own.sentence(),
                answered.map(Antecedent::textOf).orElse(null));
        found.add(Ranker.DIGEST.rank(quote, features, said));
    }

    private boolean isInPassing(int at) {
        StoredTurn turn = range.turns().get(at);
        return turn.role() == Role.ASSISTANT && turn.content().length() <= TurnRange.TYPED_LENGTH && !range.closes(at);
    }

    private static boolean isPlansTitle(Quote quote) {
        return quote.first().form() == Statement.Form.TITLE
                && quote.turn().role() != Role.ASSISTANT
                && quote.length() >= SHORTEST_TITLE;
    }

    private Point.Kind kindOf(int at, Quote quote, int number) {
        StoredTurn turn = range.turns().get(at);
        boolean wish = TurnRange.isTyped(turn) && number < 2 && quote.first().is(Label.ACTION);
        if (wish
                || quote.first().form() == Statement.Form.TITLE
                || (quote.is(Label.GOAL) && turn.role() != Role.ASSISTANT)) {
            return Point.Kind.GOAL;
        }
        if (quote.is(Label.REJECTION) && !quote.isQuestion()) {
            return Point.Kind.REJECTED;
        }
        if (quote.is(Label.OPEN) && (range.closes(at) || turn.role() == Role.PLAN)) {
            return Point.Kind.OPEN;
        }
        boolean remedy = quote.is(Label.DECISION) || quote.is(Label.OUTCOME) || quote.is(Label.ACTION);
        boolean fault = quote.is(Label.FAULT) || (quote.is(Label.BACKGROUND) && quote.is(Label.NEGATION));
        return quote.is(Label.CAUSE) || (fault && !remedy) ? Point.Kind.CAUSE : Point.Kind.DECISION;
    }
}
