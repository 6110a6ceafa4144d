package rekal.search.rank;

import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.util.FixedBitSet;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.vector.HammingDistances;
import rekal.index.vector.VectorSubset;
import rekal.index.vector.Vectors;

/** Finds the passages of a scope whose cosine is worth computing: the nearest by the signs of their vectors. */
final class Shortlist {
    /** A passage, and the place of its vector. */
    record Entry(int global, int slot) {}

    private static final int NEAREST = 600;

    /** Up to so many vectors, the signs of all dimensions are compared. */
    private static final int FEW_VECTORS = 50_000;

    /**
     * Of more, only one dimension in four is: those that tell most about the query. Every compared sign counts the same, so the
     * rest add about as much noise as they tell.
     */
    private static final int DIMENSIONS_FOR_ONE = 4;

    private static final int FEWEST_DIMENSIONS = 128;

    private Shortlist() {}

    /** In the order of their documents. Those that tie with the last are included. */
    static List<Entry> of(Scope scope, Vectors vectors, VectorSubset subset, Vectors.Probe probe) {
        HammingDistances distances = probe.distances(
                subset.embedded() <= FEW_VECTORS
                        ? probe.dimensions()
                        : Math.max(FEWEST_DIMENSIONS, probe.dimensions() / DIMENSIONS_FOR_ONE));
        FixedBitSet nearest = distances.nearest(subset.slots(), NEAREST);
        List<Entry> entries = new ArrayList<>();
        for (IndexSnapshot.Leaf leaf : scope.snapshot().leaves()) {
            int[] slots = vectors.slots(leaf.segment());
            for (int doc = nextOf(nearest, slots, 0); doc < slots.length; doc = nextOf(nearest, slots, doc + 1)) {
                if (scope.passages().get(leaf.base() + doc)) {
                    entries.add(new Entry(leaf.base() + doc, slots[doc]));
                }
            }
        }
        // Passages with the same text share a slot, so there may be too many.
        int[] sorted = entries.stream()
                .mapToInt(entry -> distances.of(entry.slot()))
                .sorted()
                .toArray();
        if (sorted.length > NEAREST) {
            entries.removeIf(entry -> distances.of(entry.slot()) > sorted[NEAREST - 1]);
        }
        return entries;
    }

    private static int nextOf(FixedBitSet wanted, int[] slots, int from) {
        int doc = from;
        while (doc < slots.length && (slots[doc] < 0 || !wanted.get(slots[doc]))) {
            doc++;
        }
        return doc;
    }
}
