package rekal.search.rank;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.lucene.util.FixedBitSet;
import rekal.index.lucene.Snapshot;
import rekal.index.vector.VectorCache;

/**
 * How near passages are to a query in meaning, in deviations from the scope's mean.
 *
 * <p>The sign bits of every vector in the scope give a shortlist, and only the shortlist is compared in full. So filters
 * are exact, and there is no graph to build.
 */
public final class MeaningScores {
    private static final int SHORTLIST = 600;
    private static final int SAMPLE = 400;
    /** So many of the nearest passages count as found, whatever their words. */
    private static final int FOUND = 50;

    private final Scope scope;
    private final VectorCache cache;
    private final VectorCache.Probe probe;
    private final Map<Integer, Float> cosines = new HashMap<>();
    private final int embedded;
    private final Spread spread;
    private final List<Integer> nearest;

    public MeaningScores(Scope scope, VectorCache cache, float[] query) throws IOException {
        this.scope = scope;
        this.cache = cache;
        probe = cache.probe(query);
        short[] distances = new short[scope.passages().length()];
        Arrays.fill(distances, Short.MAX_VALUE);
        int[] histogram = new int[probe.maxDistance() + 1];
        embedded = measure(distances, histogram);
        int cutoff = 0;
        for (int within = histogram[0]; within < Math.min(SHORTLIST, embedded); within += histogram[cutoff]) {
            cutoff++;
        }
        // Sampling by key, not by place, gives the same sample however the index was built.
        long sampled = embedded <= SAMPLE ? Long.MAX_VALUE : Long.MAX_VALUE / embedded * SAMPLE;
        List<Float> sample = new ArrayList<>();
        for (Snapshot.Leaf leaf : scope.snapshot().leaves()) {
            int[] slots = cache.slots(leaf.segment());
            for (int doc = 0; doc < slots.length; doc++) {
                int distance = distances[leaf.base() + doc];
                if (distance <= cutoff) {
                    cosines.put(leaf.base() + doc, probe.cosine(slots[doc]));
                }
                if (distance < Short.MAX_VALUE && leaf.segment().key(doc) >>> 1 <= sampled) {
                    sample.add(probe.cosine(slots[doc]));
                }
            }
        }
        float[] values = new float[sample.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = sample.get(i);
        }
        spread = Spread.of(values, values.length);
        nearest = cosines.entrySet().stream()
                .filter(entry -> spread.standardize(entry.getValue()) >= 0)
                .sorted(Map.Entry.<Integer, Float>comparingByValue().reversed())
                .limit(FOUND)
                .map(Map.Entry::getKey)
                .toList();
    }

    private int measure(short[] distances, int[] histogram) {
        FixedBitSet passages = scope.passages();
        int measured = 0;
        for (Snapshot.Leaf leaf : scope.snapshot().leaves()) {
            int[] slots = cache.slots(leaf.segment());
            for (int doc = 0; doc < slots.length; doc++) {
                if (slots[doc] != VectorCache.MISSING && passages.get(leaf.base() + doc)) {
                    int distance = probe.distance(slots[doc]);
                    distances[leaf.base() + doc] = (short) distance;
                    histogram[distance]++;
                    measured++;
                }
            }
        }
        return measured;
    }

    /** The passages that count as found by meaning, nearest first. */
    List<Integer> nearest() {
        return nearest;
    }

    Set<Integer> shortlist() {
        return cosines.keySet();
    }

    /** The score of any passage in the scope; one with no vector counts as average. */
    float score(int global) throws IOException {
        Float known = cosines.get(global);
        if (known != null) {
            return spread.standardize(known);
        }
        Snapshot.Leaf leaf = scope.snapshot().leafOf(global);
        int slot = cache.slots(leaf.segment())[global - leaf.base()];
        return slot == VectorCache.MISSING ? 0 : spread.standardize(probe.cosine(slot));
    }

    /** Whether the nearest passage is nearer than the nearest of so many unrelated ones would be by chance. */
    public boolean standsOut() throws IOException {
        return !nearest.isEmpty() && score(nearest.getFirst()) > Math.sqrt(2 * Math.log(embedded));
    }
}
