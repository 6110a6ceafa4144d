package rekal.search.digest;

import java.util.Collections;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.capture.session.Role;
import rekal.search.quote.Candidate;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.statement.Label;
import rekal.search.statement.TextTerms;

/** Tells whether a later quote takes the place of an earlier one that it shares words with. */
final class Overturning {
    private static final Pattern NUMBER = Pattern.compile("(?<![\\w#.:-])\\d++(?:\\.\\d+)?");

    private Overturning() {}

    static boolean overturns(Candidate<Said> later, Candidate<Said> earlier, double cosine) {
        Said said = later.detail();
        if (cosine < Ranker.DIGEST.threshold(Threshold.RELATED)
                || !said.follows(earlier.detail())
                || said.source().rewound()) {
            return false;
        }
        boolean sameMatter = cosine >= Ranker.DIGEST.threshold(Threshold.SAME_MATTER);
        return switch (earlier.detail().kind()) {
            case OPEN -> sameMatter && said.kind() == Point.Kind.DECISION;
            case DECISION ->
                said.kind() != Point.Kind.CAUSE
                        && (givesUp(later.quote(), earlier.quote())
                                || (sameMatter && contradicts(said, earlier.detail())));
            // The person asks for what was turned down before.
            case REJECTED ->
                sameMatter
                        && said.source().role() == Role.HUMAN
                        && said.kind() != Point.Kind.REJECTED
                        && !later.quote().is(Label.NEGATION)
                        && !later.quote().isQuestion();
            case GOAL, CAUSE, RULE, PUSHBACK -> false;
        };
    }

    /** "Backoff instead of a fixed delay" gives up "use a fixed delay", but not a quote that was against a fixed delay itself. */
    private static boolean givesUp(Quote later, Quote earlier) {
        if (!later.is(Label.REVERSAL) || earlier.is(Label.NEGATION)) {
            return false;
        }
        double share = Ranker.DIGEST.threshold(Threshold.NAMES_WHAT_IS_GIVEN_UP);
        return later.givenUp().stream()
                .anyMatch(terms -> !terms.isEmpty()
                        && earlier.givenUp().stream().allMatch(own -> Collections.disjoint(terms, own))
                        && TextTerms.shared(terms, earlier.terms()) >= share * terms.size());
    }

    /** It turns the matter down, or gives other numbers for it. */
    private static boolean contradicts(Said later, Said earlier) {
        Set<String> before = numbersIn(earlier.text());
        Set<String> after = numbersIn(later.text());
        return later.kind() == Point.Kind.REJECTED || (!before.containsAll(after) && !after.containsAll(before));
    }

    private static Set<String> numbersIn(String text) {
        return NUMBER.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
    }
}
