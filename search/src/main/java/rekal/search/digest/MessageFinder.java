package rekal.search.digest;

import java.util.List;
import java.util.Optional;
import rekal.capture.git.CommitMessage;
import rekal.search.Filters;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Neighbours;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.statement.Label;
import rekal.search.statement.Splitter;
import rekal.search.statement.Statement;
import rekal.search.statement.TurnRef;

/** Quotes the message of each commit of an outline: the first paragraph that adds to its subject. A commit within a branch is told with its subject. */
record MessageFinder(Outline outline, Filters filters, Splitter splitter) {
    private static final int LONGEST = 280;

    /** A shorter text, such as "review feedback", says nothing. */
    private static final int SHORTEST = 30;

    List<Candidate<Said>> find() {
        Filters notLater = Filters.NONE.between(null, filters.until());
        return outline.listed().stream()
                .filter(piece -> !piece.isByBot())
                .flatMap(piece -> piece.commits().stream()
                        .filter(commit -> notLater.includes(commit.committed()))
                        .filter(commit -> !outline.undid(outline.standingOf(commit.sha())))
                        .flatMap(commit -> in(commit, piece).stream()))
                .toList();
    }

    private Optional<Candidate<Said>> in(CommitMessage commit, PieceOfWork piece) {
        TurnRef turn = new TurnRef(commit.sha(), 0, null, commit.committed());
        Quote subject = Quote.ofText(splitter, turn, commit.subject());
        boolean withSubject = !commit.isMerge()
                && piece.kind() != PieceOfWork.Kind.COMMIT
                && !outline.repeats(subject, piece.title());
        String opening = withSubject ? commit.subject() + " — " : "";
        List<Statement> body = splitter.split(turn, commit.prose());
        return Neighbours.quotes(body, Neighbours.Reach.BLOCK, LONGEST).stream()
                .filter(quote -> isTelling(quote) && !outline.isOnlyTheSubject(quote, commit.sha()))
                .findFirst()
                .map(quote -> ranked(quote, commit, opening + quote.sentence(), true))
                .or(() -> Optional.of(subject)
                        .filter(_ -> withSubject && !subject.is(Label.CHORE) && isTelling(subject))
                        .map(_ -> ranked(subject, commit, commit.subject(), false)));
    }

    private static boolean isTelling(Quote quote) {
        return quote.first().form().isProse()
                && !quote.last().form().isHeading()
                && quote.length() <= 2 * LONGEST
                && quote.length() >= SHORTEST;
    }

    private Candidate<Said> ranked(Quote quote, CommitMessage commit, String text, boolean ofTheBody) {
        Point.Kind kind = quote.is(Label.CAUSE) ? Point.Kind.CAUSE : Point.Kind.DECISION;
        Point point = new Point(kind, text, List.of(), null, commit.sha(), outline.standingOf(commit.sha()));
        FeatureVector features = FeatureVector.NONE
                .with(Feature.COMMIT_BODY, ofTheBody)
                .with(Feature.OPENING, 1 / Math.sqrt(quote.first().place() + 1))
                .with(Feature.COMMIT_MESSAGE, outline.shareIn(commit.sha(), quote));
        return Ranker.OVERVIEW.rank(quote, features, new Said(point, commit.committed(), Focus.EVERYTHING));
    }
}
