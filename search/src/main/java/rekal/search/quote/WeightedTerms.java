package rekal.search.quote;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * The terms of a query or of some code, each weighted by its IDF.
 *
 * @param total the sum of the weights
 */
public record WeightedTerms(Map<String, Float> weights, double total) {
    /** About the IDF of one rare word. It is added to the total, so that matching a few common words never counts as a full match. */
    private static final int SMOOTHING = 6;

    private static final int MOST_TERMS = 80;

    public WeightedTerms(Map<String, Float> weights) {
        this(weights, weights.values().stream().mapToDouble(Float::doubleValue).sum());
    }

    public static WeightedTerms of(Collection<String> terms, ToDoubleFunction<String> idf) {
        return new WeightedTerms(
                terms.stream().distinct().limit(MOST_TERMS).collect(Collectors.toMap(term -> term, term ->
                        (float) idf.applyAsDouble(term))));
    }

    /** The summed weights of those of its terms that a text has. */
    public double shared(Set<String> terms) {
        double sum = 0;
        for (Map.Entry<String, Float> term : weights.entrySet()) {
            sum += terms.contains(term.getKey()) ? term.getValue() : 0;
        }
        return sum;
    }

    /** How well a text matches, from 0 to nearly 1. The first shared term adds more than each further one. */
    public double match(Set<String> terms) {
        return Math.sqrt(shared(terms) / (total + SMOOTHING));
    }

    public boolean areAllIn(Set<String> terms) {
        return weights.entrySet().stream().allMatch(term -> term.getValue() == 0 || terms.contains(term.getKey()));
    }
}
