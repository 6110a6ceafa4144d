package rekal.engine.share;

import java.io.IOException;
import java.io.RandomAccessFile;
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
import rekal.capture.IoSteps;
import rekal.capture.RekalException;
import rekal.capture.store.SafeFiles;

/**
 * A set of row identities in a file, eight bytes each and in no order. A team's may have millions, so {@link #add} appends,
 * and only {@link #read} makes an object for each. An {@code add} that is interrupted may have added some of its rows.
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
        if (fresh.length > 0 && rows.length == 0) {
            set(fresh);
        } else if (fresh.length > 0) {
            writeAfter(rows.length, fresh);
        }
    }

    /** By position, so that it overwrites any part of a row that a killed process left at the end. */
    private void writeAfter(int rows, long[] more) {
        Path file = folder.resolve(name);
        try (RandomAccessFile output = new RandomAccessFile(file.toFile(), "rw")) {
            IoSteps.before(IoSteps.Step.WRITE, file);
            output.seek((long) rows * Long.BYTES);
            output.write(bytesOf(more));
        } catch (IOException cause) {
            throw RekalException.cannot("write " + file, cause);
        }
        SafeFiles.flush(file);
    }

    private static byte[] bytesOf(long[] rows) {
        ByteBuffer bytes = ByteBuffer.allocate(rows.length * Long.BYTES);
        bytes.asLongBuffer().put(rows);
        return bytes.array();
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
        SafeFiles.replace(
                SafeFiles.createFolder(folder).resolve(name),
                bytesOf(rows),
                PosixFilePermissions.fromString("rw-------"));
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
