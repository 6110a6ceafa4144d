package rekal.capture.ledger;

import java.util.List;

/** What a session did to the code, oldest first: the evidence that links it to commits. Times are epoch milliseconds, or zero. */
public record CodeChanges(List<Edit> edits, List<CommitCommand> commands) {
    /**
     * An edit that neither failed nor was refused.
     *
     * @param turn the turn that it followed
     * @param lines the hashes of the lines that it added, in order
     */
    public record Edit(int turn, long time, String path, long[] lines) {
        public boolean isInRepository() {
            return !path.startsWith("/") && !path.startsWith("~") && !path.startsWith("../");
        }
    }

    /** A command that made a commit. The hash is as short as git printed it, and empty if git was quiet. */
    public record CommitCommand(int turn, long time, String hash, String subject) {}
}
