package rekal.index.vector;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;
import rekal.capture.store.Store;

/**
 * Follows one model's file of vectors as it grows. Safe for many threads.
 *
 * <p>Keys and sign bits are held in memory; the rest stays in the file. It needs no lock on the file: a record that is half written, or
 * damaged, counts as missing.
 */
public final class VectorCache implements Closeable {
    /**
     * At most so much of the file is memory-mapped, which saves a system call for each vector. More would swell the
     * process.
     */
    private static final long MAPPED_BYTES = 48L << 20;

    private final Path path;
    private @Nullable Object identity;
    private Vectors current = Vectors.none();

    /** {@code space} is the id of the embedding model or LSA model that the vectors come from. */
    public VectorCache(Store store, String space) {
        path = store.vectors(space);
    }

    /** All that has been written by now. */
    public synchronized Vectors current() throws IOException {
        Object fileKey = Files.exists(path)
                ? Files.readAttributes(path, BasicFileAttributes.class).fileKey()
                : null;
        if (!Objects.equals(fileKey, identity) || recordsInFile() < current.count) {
            close();
            if (fileKey != null) {
                open(fileKey);
            }
        }
        int total = recordsInFile();
        if (total > current.count) {
            current = grownTo(total);
        }
        return current;
    }

    private int recordsInFile() throws IOException {
        FileChannel file = current.file;
        return file == null ? 0 : current.layout.wholeRecords(file.size());
    }

    private void open(Object fileKey) throws IOException {
        FileChannel file = FileChannel.open(path);
        VectorFile layout = VectorFile.of(file);
        if (layout == null) {
            file.close();
        } else {
            identity = fileKey;
            current = new Vectors(
                    layout, file, MemorySegment.NULL, new SlotTable(), new SignColumns(layout.dimensions()), 0);
        }
    }

    private Vectors grownTo(int total) throws IOException {
        VectorFile layout = current.layout;
        FileChannel file = requireNonNull(current.file);
        SignColumns signs = current.signs.grownTo(total);
        for (int start = current.count - current.count % SignColumns.BATCH; start < total; start += SignColumns.BATCH) {
            load(start, Math.min(total, start + SignColumns.BATCH), signs);
        }
        long wanted = Math.min(MAPPED_BYTES, layout.position(total));
        // A mapping lasts until it is collected, so a growing file is mapped anew only now and then.
        MemorySegment mapped = wanted > current.mapped.byteSize() * 5 / 4
                ? file.map(FileChannel.MapMode.READ_ONLY, 0, wanted, Arena.ofAuto())
                : current.mapped;
        return new Vectors(layout, file, mapped, current.table, signs, total);
    }

    /** Takes in those records of a batch of slots that are new. */
    private void load(int start, int end, SignColumns columns) throws IOException {
        VectorFile layout = current.layout;
        int from = Math.max(start, current.count);
        ByteBuffer bytes = ByteBuffer.allocate((end - from) * layout.recordBytes());
        requireNonNull(current.file).read(bytes, layout.position(from));
        long[][] signs = new long[layout.signWords()][SignColumns.BATCH];
        int vectors = 0;
        for (int slot = from; slot < end; slot++) {
            int offset = (slot - from) * layout.recordBytes();
            if (layout.isIntact(bytes, offset)) {
                current.table.put(bytes.getLong(offset), slot);
                vectors += VectorFile.isZero(bytes, offset) ? 0 : 1;
                for (int word = 0; word < signs.length; word++) {
                    signs[word][slot - start] = bytes.getLong(offset + layout.signsOffset() + word * Long.BYTES);
                }
            }
        }
        columns.add(start, signs, vectors);
    }

    /** A reading that is still under way may fail with an {@link IOException}. */
    @Override
    public synchronized void close() throws IOException {
        IOUtils.close(current.file);
        identity = null;
        current = Vectors.none();
    }
}
