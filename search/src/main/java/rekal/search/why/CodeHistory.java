package rekal.search.why;

import static org.apiguardian.api.API.Status.STABLE;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The commits that shaped some lines. Those that only moved or formatted them are left out.
 *
 * @param changes newest first
 * @param cut why older changes may be missing; null if none is
 * @param removal null unless the name or the file in question is gone
 */
@API(status = STABLE)
public record CodeHistory(
        List<Change> changes, @Nullable Cut cut, @Nullable Removal removal) {
    public static final CodeHistory NONE = new CodeHistory(List.of(), null, null);

    /** Changes are looked for in at most so many of the newest commits. */
    public static final int MOST_COMMITS_READ = 5_000;

    public static final int MOST_CHANGES = 100;

    /**
     * What one commit did to the lines.
     *
     * @param time the author's
     * @param removed the lines that it took out or rewrote
     * @param reason null if none was found, or looked for
     */
    public record Change(
            String commit,
            String subject,
            String author,
            Instant time,
            Kind kind,
            List<String> removed,
            @Nullable Reason reason) {}

    /** Whether a commit only added lines, only removed lines, or did both. */
    public enum Kind {
        ADDED,
        CHANGED,
        REMOVED;

        /** The name in JSON. */
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What ended the search before the commit that added the lines. */
    public enum Cut {
        /** {@link #MOST_COMMITS_READ} or {@link #MOST_CHANGES}. */
        LIMIT,
        /** The clone is shallow, or lacks files. */
        CLONE;

        /** The name in JSON. */
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * The end of a name or a file. The rest of the answer is about the code as it was just before.
     *
     * @param renamedTo its new name or path, if it was only renamed
     */
    public record Removal(String commit, @Nullable String renamedTo) {}
}
