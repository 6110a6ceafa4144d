package rekal.search.why;

import java.util.List;
import rekal.capture.session.Role;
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
 */
record ReasonFilter(CodeTerms terms, boolean ofFewLines) {
    /** A person's turn that adds fewer terms to the code's own only asks for it, or agrees. */
    private static final int FEWEST_NEW_TERMS = 5;

    /** The same for an agent's report of what it did, which takes more words. */
    private static final int FEWEST_NEW_TERMS_OF_A_REPORT = 7;

    private static final int FEW_LINES = 25;

    static ReasonFilter of(CodeTerms terms, WhyEvidence evidence) {
        return new ReasonFilter(
                terms, evidence.ofLines() && evidence.context().code().lines().count() <= FEW_LINES);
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
                || (isTheRequest(candidate) && saysWhy(quote));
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
