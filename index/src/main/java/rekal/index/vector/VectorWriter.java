package rekal.index.vector;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/** Appends to one model's vector file, for the threads of the one process that holds {@link Store.Lock#VECTORS}. */
public final class VectorWriter implements Closeable {
    private final Path path;
    private @Nullable FileChannel channel;

    public VectorWriter(Store store, String space) {
        path = store.vectors(space);
    }

    /** The vector is in the file when this returns, so a process that is killed has lost nothing. */
    public synchronized void append(long key, float[] vector) throws IOException {
        VectorFile layout = new VectorFile(vector.length);
        FileChannel file = channel == null ? open(layout) : channel;
        channel = file;
        ByteBuffer record = layout.encode(key, vector);
        while (record.hasRemaining()) {
            file.write(record);
        }
    }

    private FileChannel open(VectorFile layout) throws IOException {
        Files.createDirectories(path.getParent());
        boolean usable = false;
        if (Files.exists(path)) {
            try (FileChannel existing = FileChannel.open(path)) {
                usable = layout.equals(VectorFile.of(existing));
            }
        }
        if (!usable) {
            SafeFiles.replaceCache(path, layout.header());
        }
        FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE);
        // The first record overwrites the half that a crash may have left.
        return file.position(layout.position(layout.wholeRecords(file.size())));
    }

    @Override
    public synchronized void close() throws IOException {
        IOUtils.close(channel);
    }
}
