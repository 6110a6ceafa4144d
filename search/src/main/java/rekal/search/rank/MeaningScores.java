package rekal.search.rank;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.vector.VectorSubset;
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
        VectorSubset subset = vectors.of(scope.snapshot(), scope.passages());
        for (Shortlist.Entry entry : Shortlist.of(scope, vectors, subset, probe)) {
            cosines.put(entry.global(), probe.cosine(entry.slot()));
        }
        float[] values = new float[subset.sample().size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = probe.cosine(subset.sample().get(i));
        }
        distribution = MeanAndDeviation.of(values, values.length).withCount(subset.embedded());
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
        Float cosine = cosineOf(global);
        return cosine == null ? 0 : weight * distribution.standardize(cosine);
    }

    /**
     * How much of the way a passage has come from the average passage, at 0, to the query itself, at 1. That leaves out a
     * model's own range, and unlike a z-score it stays low where nothing is near. Empty for a passage with no vector.
     */
    public OptionalDouble closeness(int global) throws IOException {
        Float cosine = cosineOf(global);
        return cosine == null || distribution.deviation() == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of((cosine - distribution.mean()) / (1 - distribution.mean()));
    }

    private @Nullable Float cosineOf(int global) throws IOException {
        Float known = cosines.get(global);
        if (known != null) {
            return known;
        }
        IndexSnapshot.Leaf leaf = scope.snapshot().leafOf(global);
        int slot = vectors.slots(leaf.segment())[global - leaf.base()];
        return slot < 0 ? null : probe.cosine(slot);
    }
}
