package rekal.capture.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import org.apache.commons.codec.digest.Blake3;
import org.jspecify.annotations.Nullable;

/** Hashes values with BLAKE3, in the encoding that docs/formats.md defines. Changing it changes the ledger's format. */
public final class Canonical {
    private static final int HASH_BYTES = 32;

    private ByteBuffer bytes = ByteBuffer.allocate(256);

    Canonical add(@Nullable Object value) {
        switch (value) {
            case null -> tagged(0, 0);
            case Long number -> tagged(1, Long.BYTES).putLong(number);
            case Boolean flag -> tagged(1, Long.BYTES).putLong(flag ? 1 : 0);
            case String text -> add(text.getBytes(UTF_8));
            case byte[] data ->
                tagged(2, Integer.BYTES + data.length).putInt(data.length).put(data);
            case UUID key ->
                tagged(3, 2 * Long.BYTES).putLong(key.getMostSignificantBits()).putLong(key.getLeastSignificantBits());
            case long[] list ->
                Arrays.stream(list)
                        .forEach(tagged(4, Integer.BYTES + list.length * Long.BYTES)
                                .putInt(list.length)::putLong);
            default -> throw new IllegalArgumentException("no encoding for " + value.getClass());
        }
        return this;
    }

    private ByteBuffer tagged(int tag, int length) {
        if (bytes.remaining() <= length) {
            bytes = ByteBuffer.allocate(2 * bytes.capacity() + length).put(bytes.flip());
        }
        return bytes.put((byte) tag);
    }

    byte[] hash() {
        return Blake3.initHash().update(bytes.array(), 0, bytes.position()).doFinalize(HASH_BYTES);
    }

    String hex() {
        return HexFormat.of().formatHex(hash());
    }

    /** The BLAKE3 hash of some bytes as they are. */
    public static String hex(byte[] content) {
        return HexFormat.of().formatHex(Blake3.hash(content));
    }
}
