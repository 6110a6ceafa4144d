package rekal.engine.share;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import rekal.capture.RekalException;
import rekal.capture.store.SafeFiles;

/**
 * A set of row identities in a file, eight bytes each and in no order. It is replaced in one step. A team's may have millions,
 * so only {@link #read} makes an object for each.
 */
record RowSetFile(Path folder, String name) {
    Set<Long> read() {
        long[] rows = load();
        Set<Long> set = HashSet.newHashSet(rows.length);
        for (long row : rows) {
            set.add(row);
        }
        return set;
    }

    boolean hasAny(LongStream some) {
        return !placesOfHeld(some.sorted().toArray(), load()).isEmpty();
    }

    void add(LongStream more) {
        long[] sorted = more.sorted().toArray();
        long[] rows = load();
        BitSet held = placesOfHeld(sorted, rows);
        long[] fresh = IntStream.range(0, sorted.length)
                .filter(at -> !held.get(at) && (at == 0 || sorted[at] != sorted[at - 1]))
                .mapToLong(at -> sorted[at])
                .toArray();
        if (fresh.length > 0) {
            long[] all = Arrays.copyOf(rows, rows.length + fresh.length);
            System.arraycopy(fresh, 0, all, rows.length, fresh.length);
            set(all);
        }
    }

    /** For each of {@code rows} that {@code sorted} has, its first place there. */
    private static BitSet placesOfHeld(long[] sorted, long[] rows) {
        BitSet places = new BitSet();
        for (long row : rows) {
            int at = Arrays.binarySearch(sorted, row);
            while (at > 0 && sorted[at - 1] == row) {
                at--;
            }
            if (at >= 0) {
                places.set(at);
            }
        }
        return places;
    }

    void set(long[] rows) {
        ByteBuffer bytes = ByteBuffer.allocate(rows.length * Long.BYTES);
        bytes.asLongBuffer().put(rows);
        SafeFiles.replace(
                SafeFiles.createFolder(folder).resolve(name), bytes.array(), PosixFilePermissions.fromString("rw-------"));
    }

    private long[] load() {
        Path file = folder.resolve(name);
        try {
            byte[] bytes = Files.exists(file) ? Files.readAllBytes(file) : new byte[0];
            long[] rows = new long[bytes.length / Long.BYTES];
            ByteBuffer.wrap(bytes).asLongBuffer().get(rows);
            return rows;
        } catch (IOException cause) {
            throw RekalException.cannot("read " + file, cause);
        }
    }
}
