package rekal.capture;

import java.nio.file.Path;

/** The folder for what belongs to a user, and not to one clone. */
public final class StateFolder {
    private StateFolder() {}

    public static Path in(Path home) {
        return home.resolve(".local/state/rekal");
    }
}
