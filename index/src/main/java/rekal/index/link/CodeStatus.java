package rekal.index.link;

import static org.apiguardian.api.API.Status.STABLE;

import java.util.Locale;
import org.apiguardian.api.API;

/**
 * What became of the lines that a session and its subagents wrote.
 *
 * @param written how many distinct lines that are not blank their edits added to the repository's files
 * @param alive how many of those the caller's HEAD has
 */
@API(status = STABLE)
public record CodeStatus(State state, int written, int alive) {
    /** Where the work stands, seen from the caller's HEAD. */
    public enum State {
        /** HEAD has some of it. */
        ALIVE,
        /** Most of it is on another branch, or in a worktree and not committed. */
        IN_PROGRESS,
        /** It was committed, and a revert took it out. */
        REVERTED,
        /** It was committed, and later commits have changed every line. */
        REPLACED,
        /** No branch and no worktree has it. */
        ABANDONED;

        /** The name in output. */
        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }
}
