package rekal.capture.session;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * An agent's name for a session.
 *
 * @param parentId the native id of the session that started this subagent; a subagent's own id can be too short to be
 *     unique without it
 * @param headless whether a program, not a person, ran the agent
 */
public record SessionRef(
        String source, String nativeId, @Nullable String parentId, boolean headless) {
    /** The source of a session that is no known agent's. */
    public static final String IMPORTED = "import";

    /** Starts the native id of a session that holds turns which an earlier reader missed in its parent. */
    public static final String MISSED = "missed-";

    public boolean isSubagent() {
        return parentId != null;
    }

    /** The same for every record of one session, in any file. */
    public String identity() {
        return identity(source, nativeId, parentId);
    }

    public static String identity(String source, String nativeId, @Nullable String parentId) {
        return source + '/' + requireNonNullElse(parentId, "") + '/' + nativeId;
    }

    /** Shared by a session and its subagents. */
    public String family() {
        return source + '/' + requireNonNullElse(parentId, nativeId);
    }
}
