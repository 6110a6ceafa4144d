package rekal.search.why;

import java.io.IOException;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import rekal.capture.session.Role;
import rekal.index.link.FileLines;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.IndexedTurns;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.statement.Label;
import rekal.search.statement.Statement;

/**
 * Decides which quotes of a session that wrote the code are worth giving at all.
 *
 * @param ofFewLines whether a few lines are asked about. All that a session said may be about its commit or a whole file
 * @param ofASmallExchange whether the exchange that wrote them wrote little else, so that its reasons can only be theirs
 */
record ReasonFilter(CodeTerms terms, boolean ofFewLines, boolean ofASmallExchange) {
    /** A person's turn that adds fewer terms to the code's own only asks for it, or agrees. */
    private static final int FEWEST_NEW_TERMS = 5;

    /** The same for an agent's report of what it did, which takes more words. */
    private static final int FEWEST_NEW_TERMS_OF_A_REPORT = 7;

    private static final int FEW_LINES = 25;

    static ReasonFilter of(CodeTerms terms, WhyEvidence evidence, IndexSnapshot snapshot) throws IOException {
        boolean ofFewLines =
                evidence.ofLines() && evidence.context().code().lines().count() <= FEW_LINES;
        return new ReasonFilter(
                terms,
                ofFewLines,
                ofFewLines
                        && evidence.writers().size() == 1
                        && linesOfTheExchange(evidence.writers().getFirst(), snapshot) <= FEW_LINES);
    }

    static int linesOfTheExchange(CodeWriter writer, IndexSnapshot snapshot) throws IOException {
        CodeWriter.Anchor anchor = writer.anchors().getFirst();
        NavigableSet<Long> prompts = new TreeSet<>(List.of(Long.MIN_VALUE));
        new IndexedTurns(snapshot).promptsOf(writer.family()).forEach(prompt -> prompts.add(prompt.time()));
        return FileLines.distinctLines(snapshot.work(anchor.member()).edits().stream()
                .filter(edit -> Objects.equals(prompts.floor(edit.time()), prompts.floor(anchor.time())))
                .toList());
    }

    /** Whether it can be a reason. One that names the code needs no score, nor does a request that says why. */
    boolean tells(Candidate<Credit> candidate) {
        Quote quote = candidate.quote();
        if (!saysWhy(quote) && isBare(quote)) {
            return false;
        }
        Threshold least = isAboutTheCode(quote) ? Threshold.LEAST_SCORE : Threshold.CONVINCING;
        return !ofFewLines
                || candidate.score() >= Ranker.WHY.threshold(least)
                || terms.areNamedBy(quote)
                || (isTheRequest(candidate) && saysWhy(quote))
                || (ofASmallExchange && candidate.detail().ofTheEdit() && quote.givesAReason());
    }

    /**
     * Whether it can be given beside a better one. The request needs no word of the code for that, and nor does an answer which
     * says why where the request does not.
     */
    boolean addsTo(Candidate<Credit> best, Candidate<Credit> candidate) {
        Quote quote = candidate.quote();
        boolean explainsTheRequest = isTheRequest(best) && !saysWhy(best.quote()) && quote.givesAReason();
        return !ofFewLines
                || terms.areNamedBy(quote)
                || isAboutTheCode(quote)
                || isTheRequest(candidate)
                || explainsTheRequest;
    }

    private boolean isAboutTheCode(Quote quote) {
        return Ranker.WHY.score(terms.matchInTheFile(quote)) >= Ranker.WHY.threshold(Threshold.ABOUT_THE_CODE);
    }

    private static boolean isTheRequest(Candidate<Credit> candidate) {
        return candidate.features().valueOf(Feature.REQUEST) == 1;
    }

    private static boolean saysWhy(Quote quote) {
        return quote.givesAReason() || quote.is(Label.FAULT);
    }

    /** Whether its whole turn is a mere request, assent or report. */
    private boolean isBare(Quote quote) {
        List<Statement> turn = quote.wholeTurn();
        if (quote.turn().role() == Role.HUMAN) {
            return addsFewerTerms(turn, FEWEST_NEW_TERMS);
        }
        boolean reports = turn.getFirst().is(Label.ACTION) || turn.getFirst().is(Label.INTERJECTION);
        return reports && addsFewerTerms(turn, FEWEST_NEW_TERMS_OF_A_REPORT);
    }

    private boolean addsFewerTerms(List<Statement> turn, int fewest) {
        return turn.stream()
                        .flatMap(statement -> statement.terms().stream())
                        .filter(term -> !terms.inTheFile().weights().containsKey(term))
                        .distinct()
                        .limit(fewest)
                        .count()
                < fewest;
    }
}
