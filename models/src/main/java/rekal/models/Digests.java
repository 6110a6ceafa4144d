package rekal.models;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The one digest that model files are pinned by. */
public final class Digests {
    private Digests() {}

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException cause) {
            throw new AssertionError("every JDK has SHA-256", cause);
        }
    }
}
