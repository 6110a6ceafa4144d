package rekal.capture.reader;

import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.zip.CRC32C;
import org.apache.commons.codec.digest.DigestUtils;

/** A file's bytes, with the SHA-256 of all that were read. Reading a byte again does not hash it again. */
final class HashedInput extends InputStream {
    private final RecentHashes recent = RecentHashes.current();
    private final RandomAccessFile file;
    private final CRC32C checksum = new CRC32C();
    private MessageDigest digest = DigestUtils.getSha256Digest();
    private long position;
    private long hashed;

    HashedInput(Path path) throws IOException {
        file = new RandomAccessFile(path.toFile(), "r");
    }

    /** Reads the first bytes of the file, and tells whether they have this hash. If not, {@link #restart}. */
    boolean startsWith(long length, String hash) throws IOException {
        RecentHashes.State known = recent.get(hash);
        ByteBuffer buffer = ByteBuffer.allocate(64 << 10);
        while (position < length) {
            int count =
                    file.getChannel().read(buffer.clear().limit((int) Math.min(buffer.capacity(), length - position)));
            if (count < 0) {
                return false;
            }
            checksum.update(buffer.array(), 0, count);
            if (known == null) {
                digest.update(buffer.array(), 0, count);
            }
            position += count;
        }
        hashed = position;
        if (known != null && known.length() == length && known.checksum() == checksum.getValue()) {
            digest = copy(known.digest());
        }
        return hash().equals(hash);
    }

    boolean isExhausted() throws IOException {
        return hashed == file.length();
    }

    void restart() {
        digest.reset();
        checksum.reset();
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

    /** The hash of all that was read, from which a later reading may go on. */
    String finish() {
        String hash = hash();
        recent.put(hash, new RecentHashes.State(copy(digest), hashed, checksum.getValue()));
        return hash;
    }

    private String hash() {
        return HexFormat.of().formatHex(copy(digest).digest());
    }

    private static MessageDigest copy(MessageDigest digest) {
        try {
            return (MessageDigest) digest.clone();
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
            checksum.update(buffer, offset + count - fresh, fresh);
            hashed += fresh;
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
