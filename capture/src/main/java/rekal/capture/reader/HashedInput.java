package rekal.capture.reader;

import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.IOUtils;

/** A file's bytes, with the SHA-256 of all that were read. Reading a byte again does not hash it again. */
final class HashedInput extends InputStream {
    private final RandomAccessFile file;
    private final MessageDigest digest = DigestUtils.getSha256Digest();
    private long position;
    private long hashed;

    HashedInput(Path path) throws IOException {
        file = new RandomAccessFile(path.toFile(), "r");
    }

    /** Reads the first bytes of the file, and tells whether they have this hash. If not, {@link #restart}. */
    boolean startsWith(long length, String hash) throws IOException {
        return IOUtils.skip(this, length) == length && hash().equals(hash);
    }

    boolean isExhausted() throws IOException {
        return hashed == file.length();
    }

    void restart() {
        digest.reset();
        hashed = 0;
    }

    /** Goes back to a byte that has been hashed. */
    void seek(long offset) throws IOException {
        file.seek(offset);
        position = offset;
    }

    long hashedBytes() {
        return hashed;
    }

    /** The hash of all that has been read so far. Reading may go on afterwards. */
    String hash() {
        try {
            return HexFormat.of().formatHex(((MessageDigest) digest.clone()).digest());
        } catch (CloneNotSupportedException cause) {
            throw new AssertionError("the JDK's SHA-256 can be cloned", cause);
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = file.read(buffer, offset, length);
        if (count > 0) {
            position += count;
            int fresh = (int) Math.max(0, position - hashed);
            digest.update(buffer, offset + count - fresh, fresh);
            hashed += fresh;
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
