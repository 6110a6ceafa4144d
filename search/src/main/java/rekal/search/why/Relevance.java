package rekal.search.why;

import rekal.capture.session.Role;
import rekal.search.quote.Candidate;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.statement.Label;

/**
 * Decides which quotes of a session that wrote the code are worth giving at all.
 *
 * @param ofLines whether lines are asked about. All that a session said is about its commit, but not about each line
 */
record Relevance(CodeTerms terms, boolean ofLines) {
    /** A person's turn that adds fewer terms to the code's own only asks for it, or agrees. */
    private static final int FEWEST_NEW_TERMS = 5;

    /** An agent needs more words to say no more than that it is done. */
    private static final int FEWEST_NEW_TERMS_OF_AN_AGENT = 7;

    /** Whether it can be a reason. */
    boolean tells(Candidate<Credit> candidate) {
        Quote quote = candidate.quote();
        return !isBare(quote)
                && (!ofLines
                        || candidate.score() >= Ranker.WHY.threshold(Threshold.LEAST_SCORE)
                        || terms.areNamedBy(quote)
                        || (candidate.detail().ofTheEdit() && quote.givesAReason()));
    }

    /** Whether it can be given beside a better reason. Only the best may owe its score to its place alone. */
    boolean isAboutTheCode(Candidate<Credit> candidate) {
        Quote quote = candidate.quote();
        return !ofLines
                || terms.areNamedBy(quote)
                || Ranker.WHY.score(terms.matchInTheFile(quote)) >= Ranker.WHY.threshold(Threshold.ABOUT_THE_CODE);
    }

    /** Whether its whole turn is a mere request, assent or report. */
    private boolean isBare(Quote quote) {
        int fewest = quote.turn().role() == Role.HUMAN ? FEWEST_NEW_TERMS : FEWEST_NEW_TERMS_OF_AN_AGENT;
        long added = quote.wholeTurn().stream()
                .flatMap(statement -> statement.terms().stream())
                .filter(term -> !terms.inTheFile().weights().containsKey(term))
                .distinct()
                .limit(fewest)
                .count();
        return added < fewest && !quote.givesAReason() && !quote.is(Label.FAULT);
    }
}
