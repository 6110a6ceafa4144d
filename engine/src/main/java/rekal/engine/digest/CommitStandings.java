package rekal.engine.digest;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongObjectHashMap;
import com.carrotsearch.hppc.cursors.ObjectCursor;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import rekal.capture.git.CommitMessage;
import rekal.capture.git.Repository;
import rekal.search.standing.Standing;

/**
 * Tells which commits a later one undid: it reverted them by name, or most of the lines that they added are gone. A line that
 * moved to another file or was touched up is not gone, and neither is one that came back.
 */
final class CommitStandings {
    /** The most commits whose diffs are read. */
    static final int MOST_COMMITS = 500;

    /** A commit stands while more than one in so many of its lines are left. */
    private static final int ONE_IN = 4;

    /** A line that a commit added, and the commit that has removed it since, if any. */
    private static final class Line {
        final String addedBy;
        String removedBy = "";

        Line(String addedBy) {
            this.addedBy = addedBy;
        }
    }

    private final LongObjectHashMap<Line> lines = new LongObjectHashMap<>();
    private final Map<String, String> reverts = new HashMap<>();
    private final Map<String, CommitMessage> commits;

    private CommitStandings(List<CommitMessage> read) {
        commits = read.stream().collect(Collectors.toMap(CommitMessage::sha, Function.identity(), (one, _) -> one));
    }

    /** As of the last of some commits, which are oldest first. One that added no telling line has no standing. */
    static Map<String, Standing> of(Repository repository, List<CommitMessage> commits) {
        CommitStandings standings = new CommitStandings(commits);
        List<String> hashes = commits.stream()
                .filter(commit -> !commit.isMerge())
                .map(CommitMessage::sha)
                .toList();
        Map<String, DiffCache.Diff> diffs = DiffCache.diffsOf(repository, hashes);
        for (String commit : hashes) {
            DiffCache.Diff diff = diffs.get(commit);
            if (diff != null) {
                standings.apply(commit, diff);
            }
        }
        return standings.result();
    }

    private void apply(String commit, DiffCache.Diff diff) {
        for (int at = 0; at < diff.removed().length; at++) {
            Line line = lines.get(diff.removed()[at]);
            long successor = diff.successors()[at];
            if (line != null && line.removedBy.isEmpty() && successor != 0) {
                lines.put(successor, lines.remove(diff.removed()[at]));
            } else if (line != null && line.removedBy.isEmpty()) {
                line.removedBy = commit;
            }
        }
        for (long hash : diff.added()) {
            Line line = lines.get(hash);
            if (line == null) {
                lines.put(hash, new Line(commit));
            } else {
                line.removedBy = "";
            }
        }
        for (String named : diff.reverted()) {
            // To revert a revert is to bring the first commit back.
            reverts.values().removeIf(named::equals);
            reverts.put(named, commit);
        }
    }

    private Map<String, Standing> result() {
        Map<String, Map<String, Integer>> fates = new HashMap<>();
        for (ObjectCursor<Line> line : lines.values()) {
            fates.computeIfAbsent(line.value.addedBy, _ -> new TreeMap<>())
                    .merge(line.value.removedBy, 1, Integer::sum);
        }
        Map<String, Standing> standings = new HashMap<>();
        fates.forEach((commit, byRemover) -> {
            int all = byRemover.values().stream().mapToInt(Integer::intValue).sum();
            int kept = byRemover.getOrDefault("", 0);
            byRemover.remove("");
            standings.put(
                    commit,
                    kept * ONE_IN > all
                            ? Standing.of(Standing.State.STANDS)
                            : replacedBy(Collections.max(byRemover.entrySet(), Map.Entry.comparingByValue())
                                    .getKey()));
        });
        reverts.forEach((commit, revert) -> standings.put(commit, replacedBy(revert)));
        return standings;
    }

    private Standing replacedBy(String commit) {
        return new Standing(
                Standing.State.REPLACED,
                commit,
                requireNonNull(commits.get(commit)).subject());
    }
}
