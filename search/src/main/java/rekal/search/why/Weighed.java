package rekal.search.why;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import rekal.search.reason.Extract;

/**
 * A possible reason.
 *
 * @param turn tells the turns and the messages apart
 */
record Weighed(Extract extract, String turn, double worth, Reason reason) {
    /** So long is a reason, in characters. */
    static final int LENGTH = 340;

    static final Comparator<Weighed> BEST_FIRST = Comparator.comparingDouble(each -> -each.worth);

    /** The best of some, each of another turn, and none repeating another or one that is taken already. */
    static List<Weighed> best(List<Weighed> candidates, List<Weighed> taken, int most) {
        List<Weighed> chosen = new ArrayList<>(taken);
        for (Weighed candidate : candidates.stream().sorted(BEST_FIRST).toList()) {
            if (chosen.size() < taken.size() + most
                    && chosen.stream()
                            .noneMatch(other -> other.turn.equals(candidate.turn) || candidate.repeats(other))) {
                chosen.add(candidate);
            }
        }
        return List.copyOf(chosen.subList(taken.size(), chosen.size()));
    }

    boolean repeats(Weighed other) {
        return (turn.equals(other.turn) && extract.overlaps(other.extract)) || extract.repeats(other.extract);
    }
}
