package rekal.index.survival;

import org.jspecify.annotations.Nullable;

/**
 * A written line, and what became of it.
 *
 * @param id as by {@link rekal.index.link.LineChanges#idOf}
 * @param weight how much it says about who wrote it; a guess if it never landed
 * @param terms the hash codes of its terms; none if it never landed
 * @param landedIn the session's commit that added it
 * @param removedIn the last commit that removed it, which for a line that is alive means that it came back
 * @param restoredIn the commit that brought it back
 */
public record TracedLine(
        int id,
        Fate fate,
        float weight,
        int[] terms,
        @Nullable String landedIn,
        @Nullable String removedIn,
        @Nullable String restoredIn) {
    /** Where a line is, seen from one commit. */
    public enum Fate {
        /** That commit has it, or what it has turned into. */
        ALIVE,
        /** It was committed, and is gone. */
        REMOVED,
        /** Only commits that this one does not reach have it. */
        UNMERGED,
        /** No commit has had it. */
        UNCOMMITTED
    }
}
