package rekal.search.digest;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rekal.search.quote.Quote;

/** Finds the quotes of a list that are like a given one, by the cosine of their terms. A term is weighted by its IDF in the list. For one thread. */
final class CosineSimilarity {
    /** A term is rare if at most so many quotes have it. Comparing by those alone keeps the work linear. */
    private static final int RARE = 60;

    /** Added to the length of the list, since a short one cannot show that a word is common. */
    private static final int UNSEEN_QUOTES = 200;

    /** Is given the number of a quote in the list. */
    interface Listener {
        void similar(int number, double cosine);
    }

    private final Map<String, IntArrayList> postings = new HashMap<>();
    private final int count;
    private final double[] norms;
    private final double[] products;

    CosineSimilarity(List<Quote> quotes) {
        count = quotes.size();
        for (int number = 0; number < count; number++) {
            for (String term : quotes.get(number).terms()) {
                postings.computeIfAbsent(term, _ -> new IntArrayList()).add(number);
            }
        }
        norms = quotes.stream().mapToDouble(this::normOf).toArray();
        products = new double[count];
    }

    /** The quote must be one of the list, and is itself among those found. */
    void sharingATerm(Quote quote, Listener listener) {
        compare(quote, count, listener);
    }

    /** As {@link #sharingATerm}, where only rare terms count as shared. */
    void sharingARareTerm(Quote quote, Listener listener) {
        compare(quote, RARE, listener);
    }

    private void compare(Quote quote, int mostHolders, Listener listener) {
        IntArrayList met = new IntArrayList();
        for (String term : quote.terms()) {
            IntArrayList holders = requireNonNull(postings.get(term));
            double weight = squaredIdf(term);
            for (int at = 0; at < holders.size() && holders.size() <= mostHolders; at++) {
                if (products[holders.get(at)] == 0) {
                    met.add(holders.get(at));
                }
                products[holders.get(at)] += weight;
            }
        }
        double norm = normOf(quote);
        for (int at = 0; at < met.size(); at++) {
            int other = met.get(at);
            double cosine = products[other] / (norm * norms[other]);
            products[other] = 0;
            listener.similar(other, cosine);
        }
    }

    private double normOf(Quote quote) {
        double sum = 0;
        for (String term : quote.terms()) {
            sum += squaredIdf(term);
        }
        return Math.sqrt(sum);
    }

    private double squaredIdf(String term) {
        double idf = Math.log((double) (count + UNSEEN_QUOTES)
                / (requireNonNull(postings.get(term)).size() + 1));
        return idf * idf;
    }
}
