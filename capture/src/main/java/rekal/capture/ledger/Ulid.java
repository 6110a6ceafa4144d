package rekal.capture.ledger;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.SplittableRandom;

/** Makes ULIDs: 48 bits of time, then 80 random bits, in Crockford's base 32. */
public final class Ulid {
    /** The length of a session's id in output. A session's id is chosen so that this much of it is unique. */
    public static final int SHORT_LENGTH = 12;

    private static final String DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    private static final int TIME_LENGTH = 10;
    private static final int LENGTH = 26;

    private final SplittableRandom random = new SplittableRandom(new SecureRandom().nextLong());

    public String at(Instant time) {
        char[] id = new char[LENGTH];
        for (int i = 0; i < LENGTH; i++) {
            long digit = i < TIME_LENGTH ? time.toEpochMilli() >>> (5 * (TIME_LENGTH - 1 - i)) : random.nextLong();
            id[i] = DIGITS.charAt((int) (digit & 31));
        }
        return new String(id);
    }

    public static String shorten(String id) {
        return id.substring(0, Math.min(id.length(), SHORT_LENGTH));
    }
}
