package rekal.engine.trace;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.CommitDiff;
import rekal.capture.git.FileLog;
import rekal.capture.git.History;
import rekal.capture.git.HistoryView;
import rekal.capture.git.Repository;
import rekal.search.why.CodeHistory;

/**
 * Follows a region back through merges, renames and moves, to the commit that added it. For one walk.
 *
 * <p>{@code git log -L} does much the same. But it cannot ignore white space, loses code that moves, and misses the deletion of
 * a function's last lines where no bracket closes it.
 */
public final class RegionWalk {
    /** The commits that altered the region, newest first, and what kept the walk from the one that added it. */
    public record Result(List<RegionChange> changes, CodeHistory.@Nullable Cut cut) {
        public static final Result NONE = new Result(List.of(), null);
    }

    /** Where to follow a region from, while it stays in one place. */
    private record Start(String commit, Region region) {}

    private final Repository repository;
    private final FileLog log;
    private final @Nullable String horizon;
    private final Set<String> shallowRoots;
    private final Deque<Start> starts = new ArrayDeque<>();
    private final Map<String, RegionChange> changes = new LinkedHashMap<>();
    private CodeHistory.@Nullable Cut cut;

    private RegionWalk(Repository repository, String tip) {
        this.repository = repository;
        log = new FileLog(repository);
        horizon = log.horizon(tip, CodeHistory.MOST_COMMITS_READ).orElse(null);
        shallowRoots = new HistoryView(repository).cutOff();
    }

    /** Of a region as the commit {@code tip} has it. */
    public static Result from(Repository repository, String tip, Region region) {
        RegionWalk walk = new RegionWalk(repository, tip);
        walk.starts.add(new Start(tip, region));
        while (!walk.starts.isEmpty() && !walk.isFull()) {
            walk.follow(walk.starts.remove());
        }
        return new Result(List.copyOf(walk.changes.values()), walk.cut);
    }

    private boolean isFull() {
        return changes.size() >= CodeHistory.MOST_CHANGES;
    }

    private void follow(Start start) {
        String path = start.region().path();
        List<History.Node> revisions = log.revisions(start.commit(), horizon, path);
        // By commit, the region as that commit has it. There are several only between a merge and its fork.
        Map<String, Region> pending = new HashMap<>();
        pending.put(revisions.isEmpty() ? start.commit() : revisions.getFirst().sha(), start.region());
        log.read(revisions, path, (revision, diffs) -> {
            Region region = pending.remove(revision.sha());
            if (region != null) {
                step(revision, diffs, region).forEach(pending::putIfAbsent);
            }
            return !pending.isEmpty() && !isFull();
        });
        if (isFull() && !(pending.isEmpty() && starts.isEmpty())) {
            cut = CodeHistory.Cut.LIMIT;
        } else if (!pending.isEmpty()) {
            boolean unread = revisions.stream().map(History.Node::sha).anyMatch(pending::containsKey);
            cut = unread || horizon == null ? CodeHistory.Cut.CLONE : CodeHistory.Cut.LIMIT;
        }
    }

    /** Notes what a revision did to the region, and returns the region in the parents that are to be followed. */
    private Map<String, Region> step(History.Node revision, List<CommitDiff> diffs, Region region) {
        // The first commit of a shallow clone seems to add every file.
        if (shallowRoots.contains(revision.sha())) {
            cut = CodeHistory.Cut.CLONE;
            return Map.of();
        }
        Map<String, Region> earlier = new LinkedHashMap<>();
        for (int at = 0; at < revision.parents().size(); at++) {
            Region before = region.before(diffs.get(at).hunks());
            if (region.readsAs(before) && !before.lines().isEmpty()) {
                return Map.of(revision.parents().get(at), before);
            }
            if (region.grewFrom(before)) {
                earlier.put(revision.parents().get(at), before);
            }
        }
        CommitDiff commit = diffs.getFirst();
        if (earlier.isEmpty()) {
            arrive(commit, region);
        } else if (diffs.size() == 1) {
            note(RegionChange.between(List.copyOf(earlier.values()).getFirst(), region, commit));
        } else {
            noteMerge(commit, region, List.copyOf(earlier.values()));
        }
        return earlier;
    }

    /** A merge counts for the lines that no parent has, and for those that it drops though all have them. */
    private void noteMerge(CommitDiff commit, Region region, List<Region> parents) {
        List<String> added = region.notIn(
                parents.stream().flatMap(parent -> parent.lines().stream()).toList());
        List<String> removed = new ArrayList<>(parents.getFirst().notIn(region.lines()));
        parents.forEach(parent -> removed.retainAll(parent.notIn(region.lines())));
        if (!added.isEmpty() || !removed.isEmpty()) {
            note(new RegionChange(commit, region.path(), removed, added));
        }
    }

    /** The commit put the region here: with its file, from another place, or as new code. */
    private void arrive(CommitDiff commit, Region region) {
        Optional<Region> source = renamed(commit, region).or(() -> moved(commit, region));
        if (source.isEmpty()) {
            note(new RegionChange(commit, region.path(), List.of(), region.lines()));
            return;
        }
        if (!region.readsAs(source.get())) {
            note(RegionChange.between(source.get(), region, commit));
        }
        starts.add(new Start(commit.sha() + "^", source.get()));
    }

    private Optional<Region> renamed(CommitDiff commit, Region region) {
        boolean isNewFile =
                commit.hunks().stream().allMatch(hunk -> !hunk.oldPath().equals(region.path()));
        return (isNewFile ? log.renameIn(commit.sha(), region.path()) : Optional.<FileLog.Rename>empty())
                .flatMap(rename -> log.diff(commit.sha(), rename)
                        .map(diff -> region.before(diff.hunks()).in(rename.from())))
                .filter(region::grewFrom);
    }

    /** The code that the commit removed elsewhere, if that starts as the region does and has most of its lines. */
    private Optional<Region> moved(CommitDiff commit, Region region) {
        if (region.extent() == Region.Extent.FILE
                || !Region.hasWords(region.lines().getFirst())) {
            return Optional.empty();
        }
        List<CommitDiff.Hunk> hunks = CommitDiff.of(repository, commit.sha(), region.path())
                .map(CommitDiff::hunks)
                .orElse(List.of());
        Predicate<String> opening = region.opening();
        for (CommitDiff.Hunk hunk : hunks) {
            for (int at = 0; at < hunk.removed().size(); at++) {
                if (opening.test(hunk.removed().get(at))) {
                    List<String> file = LineHistory.fileAt(repository, commit.sha() + "^", hunk.oldPath());
                    return region.counterpartAt(hunk.oldPath(), file, hunk.oldStart() + at);
                }
            }
        }
        return Optional.empty();
    }

    private void note(RegionChange change) {
        changes.putIfAbsent(change.commit().sha(), change);
    }
}
