package rekal.search.digest;

import java.util.Collections;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.capture.session.Role;
import rekal.search.reason.Stance;
import rekal.search.reason.Topic;

/** Tells whether a later statement takes the place of an earlier one that it shares words with. */
final class Overturning {
    private static final double SAME_MATTER = 0.4;

    /** The share of the words for what is dropped that the earlier statement must have. */
    private static final double NAMES_IT = 0.75;

    private static final Pattern NUMBER = Pattern.compile("(?<![\\w#.:-])\\d++(?:\\.\\d+)?");

    private Overturning() {}

    static boolean overturns(Candidate later, Candidate earlier, double likeness) {
        if (!later.follows(earlier) || later.turn().abandoned()) {
            return false;
        }
        return switch (earlier.kind()) {
            case OPEN -> likeness >= SAME_MATTER && later.kind() == Point.Kind.DECISION;
            case DECISION ->
                later.kind() != Point.Kind.CAUSE
                        && (drops(later, earlier) || (likeness >= SAME_MATTER && contradicts(later, earlier)));
            case REJECTED ->
                likeness >= SAME_MATTER
                        && later.turn().role() == Role.HUMAN
                        && later.kind() != Point.Kind.REJECTED
                        && !Stance.negates(later.text())
                        && !later.text().endsWith("?");
            default -> false;
        };
    }

    /** "Backoff instead of a fixed delay" drops "use a fixed delay", but not "a fixed delay is worse than backoff". */
    private static boolean drops(Candidate later, Candidate earlier) {
        Set<String> droppedEarlier = Topic.termsOf(String.join(" ", Stance.dropped(earlier.text())));
        return !Stance.negates(earlier.text())
                && Stance.dropped(later.text()).stream()
                        .map(Topic::termsOf)
                        .anyMatch(terms -> !terms.isEmpty()
                                && Collections.disjoint(terms, droppedEarlier)
                                && terms.stream()
                                                .filter(earlier.terms()::contains)
                                                .count()
                                        >= NAMES_IT * terms.size());
    }

    private static boolean contradicts(Candidate later, Candidate earlier) {
        Set<String> before = numbersIn(earlier.text());
        Set<String> after = numbersIn(later.text());
        return later.kind() == Point.Kind.REJECTED
                || (!before.isEmpty() && !after.isEmpty() && !before.containsAll(after) && !after.containsAll(before));
    }

    private static Set<String> numbersIn(String text) {
        return NUMBER.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
    }
}
