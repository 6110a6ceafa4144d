package rekal.capture.session;

/**
 * What an edit wrote. Readers give the text; redaction turns it into the hashes that are stored.
 *
 * @param text the new text
 * @param replaced the text that it replaced, whose lines do not count as added
 * @param extent only agents' hooks rely on it, and it is not stored
 */
public record Written(String text, String replaced, long[] lineHashes, Extent extent) {
    public static final Written NOTHING = new Written("", "", new long[0], Extent.PART);

    /** How much of its file an edit stands for. Unless that is a part, {@code replaced} is the whole old file, or empty if the agent does not tell. */
    public enum Extent {
        PART,
        /** The text is the whole file, which may be a new one. */
        WHOLE_FILE,
        DELETED_FILE
    }

    public static Written of(String text, String replaced) {
        return new Written(text, replaced, NOTHING.lineHashes, Extent.PART);
    }

    public static Written wholeFile(String text, String replaced) {
        return new Written(text, replaced, NOTHING.lineHashes, Extent.WHOLE_FILE);
    }

    public static Written deletedFile(String replaced) {
        return new Written("", replaced, NOTHING.lineHashes, Extent.DELETED_FILE);
    }

    public static Written hashed(long[] lineHashes) {
        return new Written("", "", lineHashes, Extent.PART);
    }
}
