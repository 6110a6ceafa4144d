package rekal.index.link;

import static org.apiguardian.api.API.Status.STABLE;

import java.util.Locale;
import org.apiguardian.api.API;

/** Why a commit is taken to be a session's. */
@API(status = STABLE)
public enum Evidence {
    /** The commit adds lines that the session's edits wrote. */
    LINES,
    /** The session ran the command that made it. */
    COMMAND,
    /** The session edited its files shortly before, and had not committed those edits. */
    FILES;

    /** The name in output. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
