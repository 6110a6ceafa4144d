package rekal.search.reason;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.apiguardian.api.API;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.StopWords;

/** The terms that something is about, each weighted by its rarity. {@code whole} is the sum of the weights. */
@API(status = INTERNAL)
public record Topic(Map<String, Float> weights, double whole) {

    /** About the weight of one rare word. A topic of a few common words cannot be covered well. */
    private static final double ONE_RARE_WORD = 6;

    private static final int MOST_TERMS = 80;

    public Topic(Map<String, Float> weights) {
        this(weights, weights.values().stream().mapToDouble(Float::doubleValue).sum());
    }

    /** The terms of a text's words, without those that every sentence has. */
    public static Set<String> termsOf(String text) {
        Set<String> terms = new LinkedHashSet<>();
        for (CodeAnalyzer.Word word : CodeAnalyzer.INSTANCE.words(text)) {
            if (!StopWords.has(word, text)) {
                terms.add(word.term());
            }
        }
        return terms;
    }

    public static Topic of(Collection<String> terms, ToDoubleFunction<String> idf) {
        return new Topic(terms.stream().distinct().limit(MOST_TERMS).collect(Collectors.toMap(term -> term, term ->
                (float) idf.applyAsDouble(term))));
    }

    /** The summed weights of those of its terms that are among some. */
    public double shared(Set<String> terms) {
        double sum = 0;
        for (Map.Entry<String, Float> term : weights.entrySet()) {
            sum += terms.contains(term.getKey()) ? term.getValue() : 0;
        }
        return sum;
    }

    /** How much of it some terms cover, from 0 to nearly 1. The first that they share count most. */
    public double coverage(Set<String> terms) {
        return Math.sqrt(shared(terms) / (whole + ONE_RARE_WORD));
    }
}
