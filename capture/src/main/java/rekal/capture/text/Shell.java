package rekal.capture.text;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** Writes commands for a user to paste. */
@API(status = INTERNAL)
public final class Shell {
    private Shell() {}

    public static String quoted(String word) {
        return word.matches("[\\w./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
