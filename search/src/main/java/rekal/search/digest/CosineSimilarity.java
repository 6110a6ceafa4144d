package rekal.search.digest;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells which candidates say the same: the cosine of their terms, of which those that few candidates have count more. */
final class CosineSimilarity {
    /** Two candidates are not compared for a term that more than so many have. This keeps the work linear. */
    private static final int MOST_WITH_A_TERM = 60;

    /** In a short conversation no word is known to be common. */
    private static final int UNSEEN_CANDIDATES = 200;

    private static final double FAINT = 0.1;

    /** Hears of a candidate by its number. */
    interface Listener {
        void alike(int other, double likeness);
    }

    private final List<Candidate> candidates;
    private final Map<String, IntArrayList> having = new HashMap<>();
    private final double[] norms;
    private final double[] products;

    CosineSimilarity(List<Candidate> candidates) {
        this.candidates = candidates;
        for (int number = 0; number < candidates.size(); number++) {
            for (String term : candidates.get(number).terms()) {
                having.computeIfAbsent(term, _ -> new IntArrayList()).add(number);
            }
        }
        norms = candidates.stream()
                .mapToDouble(candidate -> Math.sqrt(weightOf(candidate.terms())))
                .toArray();
        products = new double[candidates.size()];
    }

    /** The summed squares of some terms' rarities. */
    double weightOf(Collection<String> terms) {
        double sum = 0;
        for (String term : terms) {
            sum += weightOf(having.getOrDefault(term, new IntArrayList(0)));
        }
        return sum;
    }

    private double weightOf(IntArrayList holders) {
        double idf = Math.log((double) (candidates.size() + UNSEEN_CANDIDATES) / (holders.size() + 1));
        return idf * idf;
    }

    /** Passes the others that share a rare term with a candidate. A thorough look goes by every term. */
    void near(int number, boolean thorough, Listener listener) {
        IntArrayList met = new IntArrayList();
        for (String term : candidates.get(number).terms()) {
            IntArrayList holders = requireNonNull(having.get(term));
            double weight = weightOf(holders);
            for (int at = 0; at < holders.size() && (thorough || holders.size() <= MOST_WITH_A_TERM); at++) {
                if (products[holders.get(at)] == 0) {
                    met.add(holders.get(at));
                }
                products[holders.get(at)] += weight;
            }
        }
        for (int at = 0; at < met.size(); at++) {
            int other = met.get(at);
            double likeness = products[other] / (norms[number] * norms[other]);
            products[other] = 0;
            if (other != number && likeness >= FAINT) {
                listener.alike(other, likeness);
            }
        }
    }
}
