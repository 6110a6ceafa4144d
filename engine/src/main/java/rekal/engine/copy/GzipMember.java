package rekal.engine.copy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import java.util.zip.Inflater;

/**
 * One member of a gzip file. The JDK reads members only in a row, and so cannot go on after one that is damaged.
 *
 * <p>It is not zstd, as packs are, because loading that would slow a capture in a new process by a fifth.
 *
 * @param size its bytes in the file
 */
record GzipMember(byte[] content, long size) {
    /** The magic number, the method and no flags, as a little-endian number. */
    private static final int START = 0x00088B1F;

    private static final int HEADER_BYTES = 10;
    private static final int TRAILER_BYTES = 8;
    private static final int BUFFER_BYTES = 1 << 15;

    private static final class FastStream extends GZIPOutputStream {
        FastStream(OutputStream output) throws IOException {
            super(output, BUFFER_BYTES);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }

    static byte[] compress(byte[] content) throws IOException {
        ByteArrayOutputStream member = new ByteArrayOutputStream();
        try (OutputStream gzip = new FastStream(member)) {
            gzip.write(content);
        }
        return member.toByteArray();
    }

    /** Empty unless the bytes start with a whole member whose checksum is right. */
    static Optional<GzipMember> at(ByteBuffer bytes) {
        if (bytes.remaining() < HEADER_BYTES
                || bytes.order(ByteOrder.LITTLE_ENDIAN).getInt() != START) {
            return Optional.empty();
        }
        try (Inflater inflater = new Inflater(true)) {
            inflater.setInput(bytes.position(HEADER_BYTES));
            ByteArrayOutputStream inflated = new ByteArrayOutputStream();
            byte[] buffer = new byte[BUFFER_BYTES];
            for (int count = inflater.inflate(buffer); count > 0; count = inflater.inflate(buffer)) {
                inflated.write(buffer, 0, count);
            }
            byte[] content = inflated.toByteArray();
            CRC32 checksum = new CRC32();
            checksum.update(content);
            boolean whole = inflater.finished()
                    && bytes.remaining() >= TRAILER_BYTES
                    && bytes.getInt() == (int) checksum.getValue()
                    && bytes.getInt() == content.length;
            return whole ? Optional.of(new GzipMember(content, bytes.position())) : Optional.empty();
        } catch (DataFormatException _) {
            return Optional.empty();
        }
    }
}
