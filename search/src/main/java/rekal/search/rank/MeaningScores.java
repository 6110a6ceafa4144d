package rekal.search.rank;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.vector.Vectors;

/**
 * The cosine similarity of passages to a query, as z-scores within the scope.
 *
 * <p>The sign bits of every vector in the scope give a shortlist, and only the shortlist is compared in full. So
 * filters are exact, and there is no graph to build.
 */
public final class MeaningScores {

    /** So many of the nearest passages count as found, whatever their words. */
    private static final int FOUND = 50;

    private final Scope scope;
    private final Vectors vectors;
    private final Vectors.Probe probe;
    private final Map<Integer, Float> cosines = new HashMap<>();
    private final float weight;
    private MeanAndDeviation distribution;

    public MeaningScores(Scope scope, Vectors vectors, float[] query, float weight) throws IOException {
        this.weight = weight;
        this.scope = scope;
        this.vectors = vectors;
        probe = vectors.probe(query);
        Shortlist shortlist = new Shortlist(scope, vectors, probe);

        for (Shortlist.Entry entry : shortlist.near()) {
            cosines.put(entry.global(), probe.cosine(entry.slot()));
        }
        float[] values = new float[shortlist.sample().size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = probe.cosine(shortlist.sample().get(i).slot());
        }
        distribution = MeanAndDeviation.of(values, values.length).withCount(shortlist.embedded());
    }

    /** Standardizes the scores of several scopes by their pooled distribution. Their vectors must be of one model. */
    public static void pool(List<MeaningScores> scores) {
        MeanAndDeviation common = scores.stream()
                .map(each -> each.distribution)
                .reduce(MeanAndDeviation::plus)
                .orElse(MeanAndDeviation.NONE);
        scores.forEach(each -> each.distribution = common);
    }

    /** The passages that count as found by meaning, nearest first. */
    List<Integer> nearest() {
        return cosines.entrySet().stream()
                .filter(entry -> distribution.standardize(entry.getValue()) >= 0)
                .sorted(Map.Entry.<Integer, Float>comparingByValue().reversed())
                .limit(FOUND)
                .map(Map.Entry::getKey)
                .toList();
    }

    Set<Integer> shortlist() {
        return cosines.keySet();
    }

    /** The score of any passage in the scope; one with no vector counts as average. */
    float score(int global) throws IOException {
        Float known = cosines.get(global);
        if (known != null) {
            return weight * distribution.standardize(known);
        }
        IndexSnapshot.Leaf leaf = scope.snapshot().leafOf(global);
        int slot = vectors.slots(leaf.segment())[global - leaf.base()];
        return slot == Vectors.MISSING ? 0 : weight * distribution.standardize(probe.cosine(slot));
    }

    /**
     * Whether the best score is above the expected maximum of as many standard normal values, and so is unlikely to be
     * chance.
     */
    public boolean standsOut() throws IOException {
        List<Integer> nearest = nearest();
        return !nearest.isEmpty() && score(nearest.getFirst()) > Math.sqrt(2 * Math.log(distribution.count()));
    }
}
