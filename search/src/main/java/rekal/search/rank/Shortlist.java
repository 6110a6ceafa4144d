package rekal.search.rank;

import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.util.FixedBitSet;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.vector.Vectors;

/**
 * The passages of a scope whose cosine is computed: the nearest by Hamming distance, and a sample from which to
 * estimate the distribution.
 *
 * <p>Both are gathered in one pass, under limits that tighten as it goes. The sample is chosen by hash, not by
 * position, so it is the same however the index was built. It has no notes, so that they do not move the scores of turns.
 */
final class Shortlist {
    /** A passage, and the place of its vector. */
    record Entry(int global, int slot, long key) {}

    private static final int NEAREST = 600;
    private static final int SAMPLE = 400;

    private final short[] distances;
    private final int[] histogram;
    private final List<Entry> near = new ArrayList<>();
    private final List<Entry> sample = new ArrayList<>();
    private int cutoff;
    private int within;
    private long sampledKeys = Long.MAX_VALUE;
    private int embedded;

    Shortlist(Scope scope, Vectors vectors, Vectors.Probe probe) {
        distances = probe.distances();
        cutoff = probe.maxDistance();
        histogram = new int[cutoff + 1];
        scope.snapshot().leaves().forEach(leaf -> scan(leaf, vectors.slots(leaf.segment()), scope.passages()));
        tightenSample();
        near.removeIf(entry -> distances[entry.slot()] > cutoff);
        sample.removeIf(entry -> entry.key() >>> 1 > sampledKeys);
    }

    private void scan(IndexSnapshot.Leaf leaf, int[] slots, FixedBitSet passages) {
        for (int doc = 0; doc < slots.length; doc++) {
            if (slots[doc] >= 0 && passages.get(leaf.base() + doc)) {
                boolean said = !leaf.segment().isNote(doc);
                embedded += said ? 1 : 0;
                boolean sampled = said && leaf.segment().key(doc) >>> 1 <= sampledKeys;
                if (distances[slots[doc]] <= cutoff || sampled) {
                    offer(
                            new Entry(
                                    leaf.base() + doc,
                                    slots[doc],
                                    leaf.segment().key(doc)),
                            sampled);
                }
            }
        }
    }

    private void offer(Entry entry, boolean sampled) {
        if (distances[entry.slot()] <= cutoff) {
            near.add(entry);
            histogram[distances[entry.slot()]]++;
            for (within++; within - histogram[cutoff] >= NEAREST; cutoff--) {
                within -= histogram[cutoff];
            }
        }
        if (sampled) {
            sample.add(entry);
            tightenSample();
        }
    }

    private void tightenSample() {
        sampledKeys = embedded <= SAMPLE ? Long.MAX_VALUE : Long.MAX_VALUE / embedded * SAMPLE;
    }

    List<Entry> near() {
        return near;
    }

    List<Entry> sample() {
        return sample;
    }

    /** How many passages of the scope have a vector, without notes. */
    int embedded() {
        return embedded;
    }
}
