package rekal.capture.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.store.ByteBuffersDataOutput;
import org.apache.lucene.store.DataInput;
import org.apache.lucene.store.DataOutput;
import org.apache.lucene.util.BitUtil;
import rekal.capture.RekalException;

/** A small derived file with a checksum. One that is missing, damaged or of another format reads as absent. */
public record CacheFile(Path path, int format) {
    public interface Writer {
        void write(DataOutput out) throws IOException;
    }

    public interface Reader<T> {
        T read(DataInput in) throws IOException;
    }

    public <T> Optional<T> read(Reader<T> reader) {
        try {
            byte[] bytes = Files.readAllBytes(path);
            DataInput in = new ByteArrayDataInput(bytes);
            return bytes.length > 2 * Integer.BYTES && in.readInt() == checksum(bytes) && in.readInt() == format
                    ? Optional.of(reader.read(in))
                    : Optional.empty();
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    public void write(Writer writer) {
        try {
            ByteBuffersDataOutput out = new ByteBuffersDataOutput();
            out.writeInt(0);
            out.writeInt(format);
            writer.write(out);
            byte[] bytes = out.toArrayCopy();
            BitUtil.VH_LE_INT.set(bytes, 0, checksum(bytes));
            SafeFiles.replaceCache(path, bytes);
        } catch (IOException | RekalException _) {
            // A read-only or full store: the next process works it out again.
        }
    }

    private static int checksum(byte[] bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, Integer.BYTES, bytes.length - Integer.BYTES);
        return (int) checksum.getValue();
    }
}
