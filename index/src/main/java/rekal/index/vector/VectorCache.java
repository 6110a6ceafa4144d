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
import org.apache.lucene.util.ArrayUtil;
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
    private static final int RECORDS_AT_A_TIME = 512;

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
            current = new Vectors(layout, file, MemorySegment.NULL, new SlotTable(), new long[0], 0);
        }
    }

    /** Earlier states may share the array of signs, since they never look past their own count. */
    private Vectors grownTo(int total) throws IOException {
        VectorFile layout = current.layout;
        FileChannel file = requireNonNull(current.file);
        long[] signs = ArrayUtil.grow(current.signs, total * layout.signWords());
        for (int slot = current.count; slot < total; ) {
            ByteBuffer bytes = ByteBuffer.allocate(Math.min(RECORDS_AT_A_TIME, total - slot) * layout.recordBytes());
            file.read(bytes, layout.position(slot));
            for (int offset = 0; offset < bytes.capacity(); offset += layout.recordBytes()) {
                load(bytes, offset, slot++, signs);
            }
        }
        long wanted = Math.min(MAPPED_BYTES, layout.position(total));
        // A mapping lasts until it is collected, so a growing file is mapped anew only now and then.
        MemorySegment mapped = wanted > current.mapped.byteSize() * 5 / 4
                ? file.map(FileChannel.MapMode.READ_ONLY, 0, wanted, Arena.ofAuto())
                : current.mapped;
        return new Vectors(layout, file, mapped, current.table, signs, total);
    }

    private void load(ByteBuffer bytes, int offset, int slot, long[] signs) {
        VectorFile layout = current.layout;
        if (layout.isIntact(bytes, offset)) {
            current.table.put(bytes.getLong(offset), slot);
            for (int word = 0; word < layout.signWords(); word++) {
                signs[slot * layout.signWords() + word] =
                        bytes.getLong(offset + layout.signsOffset() + word * Long.BYTES);
            }
        }
    }

    /** A reading that is still under way may fail with an {@link IOException}. */
    @Override
    public synchronized void close() throws IOException {
        IOUtils.close(current.file);
        identity = null;
        current = Vectors.none();
    }
}
