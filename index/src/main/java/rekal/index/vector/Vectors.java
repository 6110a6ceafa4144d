package rekal.index.vector;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.Segment;

/**
 * An immutable view of a {@link VectorCache}: the first {@code count} records of its file. A record's number is its
 * <em>slot</em>. Safe for many threads.
 */
public final class Vectors {
    /** The slot of a passage that has no vector, or none yet. */
    static final int MISSING = -1;

    /** The slot of a passage that was found to need none. */
    static final int LEFT_OUT = -2;

    final VectorFile layout;
    final @Nullable FileChannel file;
    final MemorySegment mapped;
    final SlotTable table;
    final SignColumns signs;
    final int count;

    Vectors(
            VectorFile layout,
            @Nullable FileChannel file,
            MemorySegment mapped,
            SlotTable table,
            SignColumns signs,
            int count) {
        this.layout = layout;
        this.file = file;
        this.mapped = mapped;
        this.table = table;
        this.signs = signs;
        this.count = count;
    }

    public static Vectors none() {
        return new Vectors(new VectorFile(0), null, MemorySegment.NULL, new SlotTable(), new SignColumns(0), 0);
    }

    /** The slot of each document of a segment, which is negative if it has no vector. Not to be changed. */
    public int[] slots(Segment segment) {
        return table.slots(segment, count);
    }

    public VectorCoverage coverage(IndexSnapshot snapshot) {
        return table.coverage(snapshot, count);
    }

    /** The vectors of some passages. Those of all a snapshot's passages are worked out once. */
    public VectorSubset of(IndexSnapshot snapshot, FixedBitSet passages) {
        return passages.equals(snapshot.passages())
                ? table.whole(snapshot, this)
                : VectorSubset.of(this, snapshot, passages);
    }

    public Probe probe(float[] query) {
        return new Probe(query);
    }

    /** A query, prepared for many comparisons by one thread. */
    public final class Probe {
        private final byte[] query;
        private final float scale;
        private final float[] fitted;
        private final ByteBuffer record = ByteBuffer.allocate(layout.recordBytes());

        private Probe(float[] query) {
            fitted = Arrays.copyOf(query, layout.dimensions());
            ByteBuffer encoded = layout.encode(Segment.NO_KEY, fitted);
            this.query = new byte[fitted.length];
            encoded.get(layout.valuesOffset(), this.query);
            scale = encoded.getFloat(Long.BYTES);
        }

        public int dimensions() {
            return layout.dimensions();
        }

        /** The distance of each slot, in at most so many dimensions: those that tell most about this query. */
        public HammingDistances distances(int dimensions) {
            return new HammingDistances(signs, fitted, signs.mostTelling(fitted, dimensions));
        }

        public float cosine(int slot) throws IOException {
            byte[] bytes = record.array();
            if (layout.position(slot + 1) <= mapped.byteSize()) {
                MemorySegment.copy(mapped, ValueLayout.JAVA_BYTE, layout.position(slot), bytes, 0, bytes.length);
            } else {
                requireNonNull(file).read(record.clear(), layout.position(slot));
            }
            int values = layout.valuesOffset();
            int sum = 0;
            for (int i = 0; i < query.length; i++) {
                sum += query[i] * bytes[values + i];
            }
            return sum * scale * record.getFloat(Long.BYTES);
        }
    }
}
