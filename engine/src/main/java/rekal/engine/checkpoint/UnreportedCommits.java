package rekal.engine.checkpoint;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import rekal.capture.git.Repository;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * Makes the queue hold the user's {@link NewCommits new commits}, and no others. It adds those that no hook reported, since many tools
 * run none. And it drops a hook's report of a move that made no commit, such as a reset or a fast-forward.
 *
 * <p>Two looks at once can only queue a commit twice, which is harmless.
 */
public record UnreportedCommits(Repository repository) {
    /** Takes all the commits that there are now as reported. */
    public void startHere() {
        look(_ -> false);
    }

    /** Queues those that have come since the last look. */
    public void queue() {
        look(_ -> true);
    }

    /** As {@link #queue}, but skips the commit at which the caller is about to capture, unless a hook has reported it. */
    void queueAllBut(String commit) {
        look(sha -> !sha.equals(commit));
    }

    private void look(Predicate<String> wanted) {
        Store store = Store.of(repository);
        CommitQueue queue = new CommitQueue(store);
        List<Path> moves = queue.moves();
        RefNote note = RefNote.of(repository);
        if (!store.isWritable() || (moves.isEmpty() && (note.isCurrent() || !Files.exists(store.hookScript())))) {
            return;
        }
        if (!repository.settings().enabled()) {
            moves.forEach(SafeFiles::delete);
            return;
        }
        // The queue is read before and after git runs, since a capture may take an entry meanwhile, or a hook add one.
        Set<String> queued = queue.commits();
        NewCommits look = new NewCommits(repository, note, commitsOf(moves));
        Map<String, NewCommits.Found> found = look.find();
        for (Path move : moves) {
            String commit = CommitQueue.commitOf(move);
            // An entry that a look made just before the hook ran lacks the committer's variables.
            if (note.unreported().contains(commit) || (found.containsKey(commit) && queued.add(commit))) {
                queue.confirm(move);
            } else {
                SafeFiles.delete(move);
            }
        }
        queued.addAll(commitsOf(queue.moves()));
        queued.addAll(queue.commits());
        found.forEach((commit, made) -> {
            if (wanted.test(commit) && queued.add(commit)) {
                Instant endOfSecond = made.time().plusSeconds(1).minusMillis(1);
                queue.add(
                        commit,
                        made.place().ref(),
                        made.place().workTree(),
                        Collections.min(List.of(endOfSecond, Instant.now())),
                        repository.environment());
            }
        });
        look.remember();
    }

    private static Set<String> commitsOf(List<Path> moves) {
        return moves.stream()
                .map(CommitQueue::commitOf)
                .filter(name -> name.matches("\\p{XDigit}{40,}"))
                .collect(Collectors.toSet());
    }
}
