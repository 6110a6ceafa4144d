package rekal.index.vector;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The layout of one model's vector file: a header, then records of one size, only ever appended.
 *
 * <p>A record is a text's key, a scale, the sign of each dimension as a bit, each dimension as a byte, and a checksum.
 */
record VectorFile(int dimensions) {
    static final int HEADER_BYTES = 2 * Integer.BYTES;

    private static final int MAGIC = 0x726B5631;
    private static final int MAX_DIMENSIONS = 16_384;

    /** The layout of a file; null if it has no valid header. */
    static @Nullable VectorFile of(FileChannel channel) throws IOException {
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
        boolean valid = channel.read(header, 0) == HEADER_BYTES && header.getInt(0) == MAGIC;
        int dimensions = header.getInt(Integer.BYTES);
        return valid && dimensions > 0 && dimensions <= MAX_DIMENSIONS ? new VectorFile(dimensions) : null;
    }

    byte[] header() {
        return ByteBuffer.allocate(HEADER_BYTES)
                .putInt(MAGIC)
                .putInt(dimensions)
                .array();
    }

    int signWords() {
        return Math.ceilDiv(dimensions, Long.SIZE);
    }

    int signsOffset() {
        return Long.BYTES + Float.BYTES;
    }

    int valuesOffset() {
        return signsOffset() + signWords() * Long.BYTES;
    }

    int recordBytes() {
        return valuesOffset() + dimensions + Integer.BYTES;
    }

    long position(long slot) {
        return HEADER_BYTES + slot * recordBytes();
    }

    int wholeRecords(long fileSize) {
        return (int) ((fileSize - HEADER_BYTES) / recordBytes());
    }

    private long[] signs(float[] vector) {
        long[] signs = new long[signWords()];
        for (int i = 0; i < dimensions; i++) {
            signs[i / Long.SIZE] |= (vector[i] > 0 ? 1L : 0L) << (i % Long.SIZE);
        }
        return signs;
    }

    ByteBuffer encode(long key, float[] vector) {
        float largest = Float.MIN_NORMAL;
        for (float value : vector) {
            largest = Math.max(largest, Math.abs(value));
        }
        float scale = largest / Byte.MAX_VALUE;
        ByteBuffer record = ByteBuffer.allocate(recordBytes()).putLong(key).putFloat(scale);
        for (long word : signs(vector)) {
            record.putLong(word);
        }
        for (float value : vector) {
            record.put((byte) Math.round(value / scale));
        }
        return record.putInt(checksum(record, 0)).flip();
    }

    /** Whether a record is all zeros, as is the mark of a passage that was left out. */
    static boolean isZero(ByteBuffer records, int offset) {
        return records.getFloat(offset + Long.BYTES) < Float.MIN_NORMAL;
    }

    boolean isIntact(ByteBuffer records, int offset) {
        return records.getInt(offset + recordBytes() - Integer.BYTES) == checksum(records, offset);
    }

    private int checksum(ByteBuffer records, int offset) {
        CRC32C checksum = new CRC32C();
        checksum.update(records.slice(offset, recordBytes() - Integer.BYTES));
        return (int) checksum.getValue();
    }
}
