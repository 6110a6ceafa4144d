package rekal.search.quote;

import java.util.Collection;
import java.util.Comparator;

/**
 * A quote that has been ranked.
 *
 * @param features all that its score was made of
 * @param detail what the caller needs in order to show it
 */
public record Candidate<T>(Quote quote, FeatureVector features, double score, T detail) {
    public static <T> Comparator<Candidate<T>> bestFirst() {
        return Comparator.comparingDouble(candidate -> -candidate.score);
    }

    /** The highest score of some; 0 if there are none. */
    public static double bestScore(Collection<? extends Candidate<?>> candidates) {
        return candidates.stream().mapToDouble(Candidate::score).max().orElse(0);
    }
}
