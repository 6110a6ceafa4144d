package rekal.capture.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;

/** The hashes that the ledger stores. Changing one changes the ledger's format. */
public final class Hashes {
    private Hashes() {}

    /** A record key: XXH3-128 over the UTF-8 of the parts, joined by NUL. */
    public static UUID key(String... parts) {
        HashValue128 hash =
                Hashing.xxh3_128().hashBytesTo128Bits(String.join("\0", parts).getBytes(UTF_8));
        return new UUID(hash.getMostSignificantBits(), hash.getLeastSignificantBits());
    }

    /** XXH3-64 over the UTF-8 of a text. */
    public static long text(String text) {
        return Hashing.xxh3_64().hashBytesToLong(text.getBytes(UTF_8));
    }

    /** The hash of a line of code without its white space, so that a formatter changes nothing. */
    public static long line(String line) {
        return text(dense(line));
    }

    /** A line without its white space. */
    public static String dense(String line) {
        char[] dense = line.toCharArray();
        int length = 0;
        for (char character : dense) {
            if ((character > ' ' && character < 0x80) || !Character.isWhitespace(character)) {
                dense[length++] = character;
            }
        }
        return new String(dense, 0, length);
    }

    public static String sha256Hex(byte[] content) {
        return DigestUtils.sha256Hex(content);
    }
}
