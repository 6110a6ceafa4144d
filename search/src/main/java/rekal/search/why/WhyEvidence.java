package rekal.search.why;

import java.util.List;
import java.util.function.UnaryOperator;
import rekal.capture.git.CommitDiff;

/**
 * What git and the links tell of some code, and so where its reasons are looked for.
 *
 * @param writers the families that wrote it, the one that wrote most first
 * @param commits those whose messages may tell, the last change first
 * @param ofLines whether lines are asked about, and not commits
 * @param current whether those are the lines of the file as it is now, and not of an earlier commit
 */
public record WhyEvidence(
        CodeContext context, List<CodeWriter> writers, List<Message> commits, boolean ofLines, boolean current) {
    /** The reasons are looked for in at most so many of the families that wrote the code as it is now. */
    public static final int MOST_WRITERS = 3;

    /** For commits, or for the lines as some commit had them. */
    public WhyEvidence(CodeContext context, List<CodeWriter> writers, List<Message> commits, boolean ofLines) {
        this(context, writers, commits, ofLines, false);
    }

    /** With a change made to the commits' messages. */
    public WhyEvidence rewritten(UnaryOperator<String> change) {
        List<Message> changed = commits.stream()
                .map(message -> new Message(message.commit().rewritten(change), message.earlier()))
                .toList();
        return new WhyEvidence(context, writers, changed, ofLines, current);
    }

    /** A commit; {@code earlier} says that it brought a line that this one grew from. */
    public record Message(CommitDiff commit, boolean earlier) {}
}
