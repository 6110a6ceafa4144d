package rekal.capture.session;

/**
 * What an edit wrote. Readers give the text; redaction turns it into the hashes that are stored.
 *
 * @param text the new text
 * @param replaced the text that it replaced, whose lines do not count as added
 */
public record Written(String text, String replaced, long[] lineHashes) {
    public static final Written NOTHING = new Written("", "", new long[0]);

    public static Written of(String text, String replaced) {
        return new Written(text, replaced, NOTHING.lineHashes);
    }

    public static Written hashed(long[] lineHashes) {
        return new Written("", "", lineHashes);
    }
}
