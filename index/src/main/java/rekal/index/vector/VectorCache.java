package rekal.index.vector;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.apache.lucene.internal.hppc.LongIntHashMap;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;
import rekal.capture.store.Store;
import rekal.index.lucene.Segment;
import rekal.index.lucene.Snapshot;

/**
 * Reads one model's vectors, for one thread at a time. Keys and sign bits are held in memory; the rest stays in the file.
 *
 * <p>It needs no lock: a record that is half written, or damaged, counts as missing.
 */
public final class VectorCache implements Closeable {
    /** The slot of a passage that has no vector. */
    public static final int MISSING = -1;

    private static final int RECORDS_AT_A_TIME = 512;

    /** So much of the file is mapped, which spares a system call for each vector. More would swell the process. */
    private static final long MAPPED_BYTES = 48L << 20;

    /** A segment's slots, as they were when the file had so many records. */
    private record Resolved(int[] slots, int records) {}

    private final Path path;
    private final Map<Segment, Resolved> resolved = new WeakHashMap<>();
    private final Map<Snapshot, Coverage> coverages = new WeakHashMap<>();
    private final LongIntHashMap slots = new LongIntHashMap();
    private @Nullable FileChannel channel;
    private @Nullable Object identity;
    private VectorFile layout = new VectorFile(0);
    private long[] signs = new long[0];
    private int records;
    private MemorySegment mapped = MemorySegment.NULL;

    /** {@code space} is the id of the model, or of the topics, that the vectors come from. */
    public VectorCache(Store store, String space) {
        path = store.vectors().resolve(space);
    }

    /** Takes in what has been written since the last call. */
    public void refresh() throws IOException {
        Object current = Files.exists(path)
                ? Files.readAttributes(path, BasicFileAttributes.class).fileKey()
                : null;
        if (!Objects.equals(current, identity) || (channel != null && layout.wholeRecords(channel.size()) < records)) {
            close();
            open(current);
        }
        FileChannel file = channel;
        for (int total = file == null ? 0 : layout.wholeRecords(file.size()); file != null && records < total; ) {
            coverages.clear();
            signs = ArrayUtil.grow(signs, total * layout.signWords());
            int count = Math.min(RECORDS_AT_A_TIME, total - records);
            ByteBuffer bytes = ByteBuffer.allocate(count * layout.recordBytes());
            file.read(bytes, layout.position(records));
            for (int offset = 0; offset < bytes.capacity(); offset += layout.recordBytes()) {
                load(bytes, offset, records++);
            }
        }
        long wanted = Math.min(MAPPED_BYTES, layout.position(records));
        // A mapping lasts until it is collected, so a growing file is mapped anew only now and then.
        if (file != null && wanted > mapped.byteSize() * 5 / 4) {
            mapped = file.map(FileChannel.MapMode.READ_ONLY, 0, wanted, Arena.ofAuto());
        }
    }

    private void open(@Nullable Object current) throws IOException {
        if (current == null) {
            return;
        }
        FileChannel file = FileChannel.open(path);
        VectorFile found = VectorFile.of(file);
        if (found == null) {
            file.close();
        } else {
            channel = file;
            identity = current;
            layout = found;
        }
    }

    private void load(ByteBuffer bytes, int offset, int slot) {
        if (layout.isIntact(bytes, offset)) {
            slots.put(bytes.getLong(offset), slot);
            for (int word = 0; word < layout.signWords(); word++) {
                signs[slot * layout.signWords() + word] =
                        bytes.getLong(offset + layout.signsOffset() + word * Long.BYTES);
            }
        }
    }

    /** The slot of each document of a segment. Not to be changed. */
    public int[] slots(Segment segment) {
        Resolved known = resolved.get(segment);
        if (known != null && known.records() == records) {
            return known.slots();
        }
        int[] found = known == null ? new int[segment.size()] : known.slots();
        for (int doc = 0; doc < found.length; doc++) {
            if (known == null || found[doc] == MISSING) {
                found[doc] = wantsVector(segment, doc) ? slots.getOrDefault(segment.key(doc), MISSING) : MISSING;
            }
        }
        resolved.put(segment, new Resolved(found, records));
        return found;
    }

    static boolean wantsVector(Segment segment, int doc) {
        return segment.voices(doc) != 0 && segment.key(doc) != Segment.NO_KEY;
    }

    /** How many of a snapshot's passages should have a vector, and how many do. */
    public record Coverage(int passages, int embedded) {
        public int pending() {
            return passages - embedded;
        }

        public static Coverage of(Snapshot snapshot, @Nullable VectorCache cache) {
            return cache == null
                    ? count(snapshot, null)
                    : cache.coverages.computeIfAbsent(snapshot, _ -> count(snapshot, cache));
        }

        private static Coverage count(Snapshot snapshot, @Nullable VectorCache cache) {
            int passages = 0;
            int embedded = 0;
            for (Snapshot.Leaf leaf : snapshot.leaves()) {
                int[] slots = cache == null ? null : cache.slots(leaf.segment());
                for (int doc = 0; doc < leaf.segment().size(); doc++) {
                    if (wantsVector(leaf.segment(), doc) && snapshot.passages().get(leaf.base() + doc)) {
                        passages++;
                        embedded += slots != null && slots[doc] != MISSING ? 1 : 0;
                    }
                }
            }
            return new Coverage(passages, embedded);
        }
    }

    /** Compares one query with the stored vectors, until the next {@link #refresh}. */
    public Probe probe(float[] query) {
        return new Probe(query);
    }

    /** A query, prepared for many comparisons. */
    public final class Probe {
        private final byte[] query;
        private final float scale;
        private final long[] querySigns;
        private final ByteBuffer record = ByteBuffer.allocate(layout.recordBytes());

        private Probe(float[] query) {
            float[] fitted = Arrays.copyOf(query, layout.dimensions());
            ByteBuffer encoded = layout.encode(Segment.NO_KEY, fitted);
            this.query = new byte[fitted.length];
            encoded.get(layout.valuesOffset(), this.query);
            scale = encoded.getFloat(Long.BYTES);
            querySigns = layout.signs(fitted);
        }

        public int maxDistance() {
            return layout.dimensions();
        }

        /** By slot, in how many dimensions the signs differ: a rough measure, which takes a few nanoseconds each when read in order. */
        public short[] distances() {
            short[] distances = new short[records];
            for (int slot = 0; slot < distances.length; slot++) {
                distances[slot] = (short) distance(slot);
            }
            return distances;
        }

        private int distance(int slot) {
            int distance = 0;
            int at = slot * querySigns.length;
            int word = 0;
            // Setting up so short a loop costs more than its body. Six words are 384 dimensions.
            for (; word + 6 <= querySigns.length; word += 6) {
                distance += differing(at, word)
                        + differing(at, word + 1)
                        + differing(at, word + 2)
                        + differing(at, word + 3)
                        + differing(at, word + 4)
                        + differing(at, word + 5);
            }
            for (; word < querySigns.length; word++) {
                distance += differing(at, word);
            }
            return distance;
        }

        private int differing(int at, int word) {
            return Long.bitCount(signs[at + word] ^ querySigns[word]);
        }

        public float cosine(int slot) throws IOException {
            byte[] bytes = record.array();
            if (layout.position(slot + 1) <= mapped.byteSize()) {
                MemorySegment.copy(mapped, ValueLayout.JAVA_BYTE, layout.position(slot), bytes, 0, bytes.length);
            } else {
                requireNonNull(channel).read(record.clear(), layout.position(slot));
            }
            int values = layout.valuesOffset();
            int sum = 0;
            for (int i = 0; i < query.length; i++) {
                sum += query[i] * bytes[values + i];
            }
            return sum * scale * record.getFloat(Long.BYTES);
        }
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(channel);
        channel = null;
        identity = null;
        records = 0;
        mapped = MemorySegment.NULL;
        slots.clear();
        resolved.clear();
        coverages.clear();
    }
}
