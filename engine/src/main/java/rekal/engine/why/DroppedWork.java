package rekal.engine.why;

import java.util.List;
import rekal.capture.git.Git;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.ledger.StoredSession;
import rekal.engine.core.ReadView;

/** Tells work that was dropped here from work that this clone has never seen. */
public record DroppedWork(ReadView view) {
    /** Whether the session's branch and every commit that it made are here, so that its code would be too if it had been kept. */
    public boolean isOf(StoredSession session) {
        List<String> printed = view.index((snapshot, _) -> snapshot.work(session.number())).commands().stream()
                .map(CodeChanges.CommitCommand::hash)
                .filter(hash -> !hash.isEmpty())
                .distinct()
                .toList();
        List<String> branches = session.branches().stream()
                .filter(branch -> !branch.equals("HEAD"))
                .toList();
        return (branches.isEmpty() || hasBranch(branches.getLast()))
                && view.repository().resolve(printed).size() == printed.size();
    }

    private boolean hasBranch(String branch) {
        return !view.repository()
                        .git()
                        .run("for-each-ref", "--count=1", "refs/heads/" + branch, "refs/remotes/*/" + branch)
                        .output()
                        .isEmpty()
                || view.repository().gitDirs().stream()
                        .anyMatch(folder -> Git.linesOf(folder.resolve("logs/HEAD")).stream()
                                        .anyMatch(line -> line.endsWith(" to " + branch))
                                || Git.linesOf(folder.resolve("HEAD")).contains("ref: refs/heads/" + branch));
    }
}
