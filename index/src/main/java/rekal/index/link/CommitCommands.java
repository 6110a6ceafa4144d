package rekal.index.link;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Patch;
import rekal.capture.git.Repository;
import rekal.capture.ledger.CodeChanges;

/** Tells which commit a session's commit command made. */
public final class CommitCommands {
    private final Repository repository;
    private final List<EditCatalog.Member> members;
    private @Nullable Map<String, Instant> authorTimes;

    /** For the commands of these sessions. */
    public CommitCommands(Repository repository, List<EditCatalog.Member> members) {
        this.repository = repository;
        this.members = members;
    }

    /**
     * Whether a command made a commit. After a rebase or an amend the hash differs, so the subject and the time are
     * compared too.
     */
    public boolean made(CodeChanges.CommitCommand command, Patch patch) {
        return (!command.hash().isEmpty() && patch.sha().startsWith(command.hash()))
                || (command.subject().equals(patch.subject())
                        && (isAround(command, patch.authored()) || isAround(command, patch.committed()))
                        && !madeAnotherCommit(command, patch));
    }

    private static boolean isAround(CodeChanges.CommitCommand command, long time) {
        return command.time() > time - Attribution.SKEW && command.time() < time + Attribution.COMMAND_TIME;
    }

    /**
     * Two commits called "wip" may be minutes apart. If git still has the one whose hash the command printed, its time
     * tells which it was.
     */
    private boolean madeAnotherCommit(CodeChanges.CommitCommand command, Patch patch) {
        Instant printed = command.hash().isEmpty() ? null : authorTimes().get(command.hash());
        return printed != null && printed.toEpochMilli() != patch.authored();
    }

    private Map<String, Instant> authorTimes() {
        if (authorTimes == null) {
            authorTimes = repository.authorTimes(members.stream()
                    .flatMap(member -> member.work().commands().stream())
                    .map(CodeChanges.CommitCommand::hash)
                    .filter(hash -> !hash.isEmpty())
                    .toList());
        }
        return authorTimes;
    }
}
