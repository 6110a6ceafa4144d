package rekal.search.digest;

import java.util.List;
import java.util.Locale;
import rekal.capture.git.CommitMessage;
import rekal.search.standing.Standing;

/**
 * A piece of work, as git has it.
 *
 * @param name a branch's name, or else the short hash of its commit or merge
 * @param title that of its pull request, or the subject of one of its commits
 * @param detail what tells it from others of its name, such as its pull request's number. It may be empty
 * @param commits oldest first
 */
public record PieceOfWork(
        Kind kind, String name, String title, String detail, List<CommitMessage> commits, Standing standing) {
    /** How it came into the history. */
    public enum Kind {
        MERGED,
        UNMERGED,
        /** A commit that no merge brought in. A squashed branch is one. */
        COMMIT;

        String noun() {
            return this == COMMIT ? "Commit" : "Branch";
        }

        /** As JSON has it. */
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** No two pieces of a page have the same. */
    public String heading() {
        return kind.noun() + " "
                + name
                + (title.isEmpty() ? "" : ": " + title)
                + (detail.isEmpty() ? "" : " (" + detail + ")");
    }

    boolean isByBot() {
        List<CommitMessage> own =
                commits.stream().filter(commit -> !commit.isMerge()).toList();
        return !own.isEmpty() && own.stream().allMatch(CommitMessage::isByBot);
    }
}
