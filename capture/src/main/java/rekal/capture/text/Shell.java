package rekal.capture.text;

/** Writes commands for a user to paste. */
public final class Shell {
    private Shell() {}

    public static String quoted(String word) {
        return word.matches("[\\w./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
