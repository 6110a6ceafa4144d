package rekal.search.standing;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import rekal.index.survival.TracedEdit;
import rekal.index.survival.TracedLine;
import rekal.search.quote.Quote;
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
    static Tally of(Subject subject, Quote quote, Supplier<QuoteTerms> wording) {
        // Tests outweigh the code, and often outlive the design that they were written for.
        List<TracedEdit> code = subject.edits().stream()
                .filter(traced -> !subject.work().isOfATest(traced))
                .toList();
        boolean isAboutCode = !quote.terms().contains("test") && Tally.of(code).total() > 0;
        return among(isAboutCode ? new Subject(subject.work(), code, subject.tie()) : subject, wording);
    }

    private static Tally among(Subject subject, Supplier<QuoteTerms> wording) {
        Tally whole = Tally.of(subject.edits());
        boolean onlyDeletes = subject.tie() != Subject.Tie.NEAR && whole.total() == 0;
        if (onlyDeletes) {
            // Its words name what it took out. All that can be said is whether any of the session's work arrived.
            return SessionWork.anyLanded(subject.work().edits())
                    ? whole
                    : Tally.of(subject.work().edits());
        }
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
        }
        Map<String, List<TracedEdit>> byName =
                subject.edits().stream().collect(Collectors.groupingBy(LineVote::fileOf));
        byName.forEach((name, edits) -> {
            if (terms.namesFile(name)) {
                tally.add(Tally.of(edits), Ranker.STANDING.threshold(Threshold.NAMED_FILE));
            }
        });
        boolean isUnrelated = subject.tie() == Subject.Tie.NEAR
                && (subject.edits().isEmpty() || SessionWork.anyLanded(subject.edits()))
                && tally.total() < Ranker.STANDING.threshold(Threshold.NAMES_NEAR_LINES);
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

    private static String fileOf(TracedEdit traced) {
        String path = traced.edit().path();
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
