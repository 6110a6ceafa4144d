package rekal.index.vector;

import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.util.FixedBitSet;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.Segment;

/**
 * The vectors of some passages. It does not depend on a query, and is not to be changed.
 *
 * @param slots where they lie
 * @param embedded how many of the passages have a vector, without notes
 * @param sample the slots of about {@value #SAMPLE} of those. They are chosen by hash, not by position, so they are the same
 *     however the index was built. Notes are left out so that they do not move the scores of turns
 */
public record VectorSubset(FixedBitSet slots, int embedded, List<Integer> sample) {
    private static final int SAMPLE = 400;

    static VectorSubset of(Vectors vectors, IndexSnapshot snapshot, FixedBitSet passages) {
        FixedBitSet used = new FixedBitSet(vectors.count);
        int embedded = 0;
        for (IndexSnapshot.Leaf leaf : snapshot.leaves()) {
            int[] slots = vectors.slots(leaf.segment());
            for (int doc = 0; doc < slots.length; doc++) {
                if (slots[doc] >= 0 && passages.get(leaf.base() + doc)) {
                    used.set(slots[doc]);
                    embedded += leaf.segment().isNote(doc) ? 0 : 1;
                }
            }
        }
        long sampledKeys = embedded <= SAMPLE ? Long.MAX_VALUE : Long.MAX_VALUE / embedded * SAMPLE;
        List<Integer> sample = new ArrayList<>();
        for (IndexSnapshot.Leaf leaf : snapshot.leaves()) {
            Segment segment = leaf.segment();
            int[] slots = vectors.slots(segment);
            for (int doc = 0; doc < slots.length; doc++) {
                if (segment.key(doc) >>> 1 <= sampledKeys
                        && slots[doc] >= 0
                        && passages.get(leaf.base() + doc)
                        && !segment.isNote(doc)) {
                    sample.add(slots[doc]);
                }
            }
        }
        return new VectorSubset(used, embedded, List.copyOf(sample));
    }
}
