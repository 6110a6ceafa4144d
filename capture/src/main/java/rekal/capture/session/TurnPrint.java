package rekal.capture.session;

import java.util.UUID;

/**
 * Enough of a turn to know it again, also in a text that goes on.
 *
 * @param length with {@code hash}, that of its text without white space
 */
public record TurnPrint(UUID key, int length, long hash) {
    public static TurnPrint of(UUID key, String text) {
        String dense = Hashes.dense(text);
        return new TurnPrint(key, dense.length(), Hashes.text(dense));
    }

    /** Whether a text is this turn's with more at its end. */
    public boolean isStartOf(String text) {
        String dense = Hashes.dense(text);
        return dense.length() > length && Hashes.text(dense.substring(0, length)) == hash;
    }
}
