package rekal.engine.hook;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.lucene.util.FixedBitSet;
import rekal.capture.git.CommitPoint;
import rekal.capture.git.Repository;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.ledger.StoredSession;
import rekal.index.lucene.Facet;
import rekal.index.lucene.Families;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.digest.TurnRange;

/** Finds the session whose work a new session on the same branch probably goes on with. */
record UnfinishedWork(Repository repository) {
    /** Work that was left longer ago has been given up. */
    private static final Duration GIVEN_UP_AFTER = Duration.ofDays(21);

    /** The last session that edited files on this branch. On the main branch, only if those edits are not committed. */
    Optional<StoredSession> in(IndexSnapshot snapshot, IntPredicate allowed) throws IOException {
        String branch = repository.head(Instant.now()).map(CommitPoint::branch).orElse("");
        FixedBitSet onIt = snapshot.sessionsWith(Facet.BRANCH, branch::equals);
        Families families = snapshot.families();
        long earliest = Instant.now().minus(GIVEN_UP_AFTER).toEpochMilli();
        List<Integer> newestFirst = IntStream.range(0, onIt.length())
                .filter(onIt::get)
                .filter(number -> families.root(number) == number && families.ended(number) > earliest)
                .filter(allowed)
                .boxed()
                .sorted(Comparator.comparingLong(number -> -families.ended(number)))
                .toList();
        for (int number : newestFirst) {
            StoredSession last = snapshot.family(families.group(number));
            if (!last.files().isEmpty()) {
                boolean unfinished = !TurnRange.isTrunk(branch)
                        || hasUncommittedEdits(snapshot.work(number).edits());
                return unfinished ? Optional.of(last) : Optional.empty();
            }
        }
        return Optional.empty();
    }

    /** Only edits since the last commit count. If a file that was edited before then differs now, anyone may have changed it. */
    private boolean hasUncommittedEdits(List<CodeChanges.Edit> edits) {
        long committed = repository
                .committedAt("HEAD")
                .map(head -> head.time().plusSeconds(1).toEpochMilli())
                .orElse(0L);
        Set<String> since = edits.stream()
                .filter(edit -> edit.time() >= committed)
                .map(CodeChanges.Edit::path)
                .collect(Collectors.toSet());
        return !since.isEmpty()
                && repository
                        .git()
                        .run(
                                "--no-optional-locks",
                                "status",
                                "--porcelain",
                                "-z",
                                "--no-renames",
                                "--untracked-files=all")
                        .fields()
                        .stream()
                        .anyMatch(entry -> since.contains(entry.substring("XY ".length())));
    }
}
