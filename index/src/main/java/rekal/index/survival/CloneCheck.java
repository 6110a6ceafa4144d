package rekal.index.survival;

import java.time.Instant;
import java.util.List;
import rekal.capture.git.Git;
import rekal.capture.git.HistoryView;
import rekal.capture.git.Repository;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.ledger.StoredSession;

/** Tells work that was dropped here from work that this clone has never seen. */
record CloneCheck(Repository repository) {
    /** Whether a session's last branch and every commit that it made are here, so that its code would be too if it had been kept. */
    boolean hasAllOf(StoredSession session, CodeChanges work) {
        List<String> printed = work.commands().stream()
                .map(CodeChanges.CommitCommand::hash)
                .filter(hash -> !hash.isEmpty())
                .distinct()
                .toList();
        List<String> branches = session.branches().stream()
                .filter(branch -> !branch.equals("HEAD"))
                .toList();
        return !isCutOffAfter(session.startedAt())
                && (branches.isEmpty() || hasBranch(branches.getLast()))
                && repository.resolve(printed).size() == printed.size();
    }

    private boolean isCutOffAfter(Instant time) {
        return repository.commitTimes(new HistoryView(repository).cutOff()).values().stream()
                .anyMatch(time::isBefore);
    }

    private boolean hasBranch(String branch) {
        return !repository
                        .git()
                        .run("for-each-ref", "--count=1", "refs/heads/" + branch, "refs/remotes/*/" + branch)
                        .output()
                        .isEmpty()
                || repository.gitDirs().stream()
                        .anyMatch(folder -> Git.linesOf(folder.resolve("logs/HEAD")).stream()
                                        .anyMatch(line -> line.endsWith(" to " + branch))
                                || Git.linesOf(folder.resolve("HEAD")).contains("ref: refs/heads/" + branch));
    }
}
