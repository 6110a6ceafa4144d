package rekal.search;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import rekal.capture.session.Role;

/**
 * Narrows a search before it is ranked. A null filter accepts everything.
 *
 * @param file a path from the repository's root, a folder or a glob, of which the session changed a file
 * @param commit a commit's full hash
 * @param author a part of an email address, in any letter case
 * @param actor {@code human} or {@code agent}
 * @param since the earliest time of a turn
 * @param until the latest time of a turn
 */
public record Filters(
        @Nullable String file,
        @Nullable String commit,
        @Nullable String author,
        @Nullable String actor,
        @Nullable String source,
        @Nullable String branch,
        @Nullable Role role,
        @Nullable Instant since,
        @Nullable Instant until) {
    public static final Filters NONE = new Filters(null, null, null, null, null, null, null, null, null);
}
