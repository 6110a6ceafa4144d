package rekal.index.vector;

import com.carrotsearch.hppc.LongIntHashMap;
import java.util.Map;
import java.util.WeakHashMap;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.Segment;

/** Where each passage's vector lies in one file. Safe for many threads. */
final class SlotTable {
    /** A segment's slots when the file had {@code count} records. */
    private record Resolved(int[] slots, int count) {}

    /** A snapshot's coverage when the file had {@code count} records. */
    private record Counted(VectorCoverage coverage, int count) {}

    private final LongIntHashMap byKey = new LongIntHashMap();
    private final Map<Segment, Resolved> resolved = new WeakHashMap<>();
    private final Map<IndexSnapshot, Counted> counted = new WeakHashMap<>();
    private final Map<IndexSnapshot, VectorSubset> wholes = new WeakHashMap<>();

    synchronized void put(long key, int slot) {
        byKey.put(key, slot);
    }

    /** The slot of each document among the first {@code count} records. An array that was handed out never changes. */
    synchronized int[] slots(Segment segment, int count) {
        Resolved known = resolved.get(segment);
        if (known != null && known.count() == count) {
            return known.slots();
        }
        int[] earlier = known != null && known.count() < count ? known.slots() : null;
        int[] slots = new int[segment.size()];
        for (int doc = 0; doc < slots.length; doc++) {
            slots[doc] = earlier != null && earlier[doc] >= 0 ? earlier[doc] : lookUp(segment, doc, count);
        }
        resolved.put(segment, new Resolved(slots, count));
        return slots;
    }

    private int lookUp(Segment segment, int doc, int count) {
        if (!segment.wantsVector(doc)) {
            return Vectors.MISSING;
        }
        int slot = byKey.getOrDefault(segment.key(doc), count);
        if (slot < count) {
            return slot;
        }
        return byKey.containsKey(Appraisals.key(segment, doc)) ? Vectors.LEFT_OUT : Vectors.MISSING;
    }

    /** The vectors of all a snapshot's passages. */
    synchronized VectorSubset whole(IndexSnapshot snapshot, Vectors vectors) {
        VectorSubset known = wholes.get(snapshot);
        if (known == null || known.slots().length() != vectors.count) {
            known = VectorSubset.of(vectors, snapshot, snapshot.passages());
            wholes.put(snapshot, known);
        }
        return known;
    }

    synchronized VectorCoverage coverage(IndexSnapshot snapshot, int count) {
        Counted known = counted.get(snapshot);
        if (known == null || known.count() != count) {
            known = new Counted(countCovered(snapshot, count), count);
            counted.put(snapshot, known);
        }
        return known.coverage();
    }

    private VectorCoverage countCovered(IndexSnapshot snapshot, int count) {
        int passages = 0;
        int embedded = 0;
        for (IndexSnapshot.Leaf leaf : snapshot.leaves()) {
            int[] slots = slots(leaf.segment(), count);
            for (int doc = 0; doc < slots.length; doc++) {
                if (leaf.segment().wantsVector(doc)
                        && slots[doc] != Vectors.LEFT_OUT
                        && snapshot.passages().get(leaf.base() + doc)) {
                    passages++;
                    embedded += slots[doc] == Vectors.MISSING ? 0 : 1;
                }
            }
        }
        return new VectorCoverage(passages, embedded);
    }
}
