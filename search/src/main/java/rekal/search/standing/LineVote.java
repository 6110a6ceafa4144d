package rekal.search.standing;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import rekal.index.survival.TracedEdit;
import rekal.index.survival.TracedLine;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;

/**
 * Lets the lines of an exchange vote on what became of the code that one quote is about. An exchange may write hundreds of lines
 * and a quote is about a few, so each of its words votes for the fate of the lines that have it. The exchange as a whole has one more
 * vote, which decides where the words tell little.
 */
final class LineVote {
    private LineVote() {}

    /** The tally is empty if the quote is about none of the lines. The terms are asked for only if they can matter. */
    static Tally of(Subject subject, Supplier<QuoteTerms> wording) {
        Tally whole = Tally.of(subject.edits());
        if (whole.isUnanimous() && subject.tie() == Subject.Tie.OWN) {
            return whole;
        }
        QuoteTerms terms = wording.get();
        List<QuoteTerms.Match> matches = terms.in(subject.edits());
        Set<QuoteTerms.Term> found = new HashSet<>();
        Tally tally = new Tally();
        double uncommitted = whole.share(TracedLine.Fate.UNCOMMITTED);
        for (QuoteTerms.Match match : matches) {
            // The words of uncommitted lines are unknown. The more there are, the likelier they have a plain word too.
            vote(match, match.term().isName() ? 1 : 1 - uncommitted, tally);
            found.add(match.term());
        }
        if (subject.tie() != Subject.Tie.OWN) {
            for (QuoteTerms.Match match : terms.in(subject.work().edits())) {
                if (found.add(match.term())) {
                    vote(match, Ranker.STANDING.threshold(Threshold.OTHER_EXCHANGE), tally);
                }
            }
        } else if (subject.edits().stream().anyMatch(LineVote::isUncommitted)) {
            double missing = terms.weightOf(term -> term.isName() && !found.contains(term));
            tally.add(TracedLine.Fate.UNCOMMITTED, missing * Ranker.STANDING.threshold(Threshold.MISSING_NAME));
        }
        boolean isUnrelated = subject.tie() == Subject.Tie.NEAR
                && (subject.edits().isEmpty() || subject.hasLandedLines())
                && tally.total() < Ranker.STANDING.threshold(Threshold.NAMES_THE_LINES);
        if (isUnrelated) {
            return new Tally();
        }
        tally.add(whole, Ranker.STANDING.threshold(Threshold.WHOLE_EXCHANGE));
        return tally;
    }

    private static void vote(QuoteTerms.Match match, double factor, Tally tally) {
        match.lines()
                .forEach(line ->
                        tally.add(line, factor * match.weight() / match.lines().size()));
    }

    private static boolean isUncommitted(TracedEdit traced) {
        return Tally.of(List.of(traced)).outcome().equals(Optional.of(TracedLine.Fate.UNCOMMITTED));
    }
}
