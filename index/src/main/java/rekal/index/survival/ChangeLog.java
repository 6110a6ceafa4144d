package rekal.index.survival;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntObjectHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import rekal.capture.ledger.CodeChanges;
import rekal.index.link.Attribution;
import rekal.index.link.LineChanges;
import rekal.index.link.Links;

/** The {@link LineChanges} of all commits, in order and by file. It follows written lines through them. */
final class ChangeLog {
    /** A commit that removed or restored a line. {@code time} is in epoch milliseconds. */
    record Event(String commit, long time, boolean restores) {}

    /** The way of one written line: the lines that it has turned into, and what commits did to any of them, oldest first. */
    record Trail(IntArrayList successors, List<Event> events) {}

    /**
     * The ways of the lines that some edits wrote to a file.
     *
     * @param trails by the id of each line that some commit changed
     * @param paths the files that any of the lines may be in now
     */
    record Trails(IntObjectHashMap<Trail> trails, Set<String> paths) {}

    private final List<Map.Entry<String, LineChanges>> commits;
    private final Map<String, List<Integer>> byPath = new HashMap<>();

    ChangeLog(Links links) {
        // The sort is stable, so commits of one second stay in the order in which they were read.
        commits = links.changes().entrySet().stream()
                .sorted(Comparator.comparingLong(commit -> commit.getValue().time()))
                .toList();
        for (int number = 0; number < commits.size(); number++) {
            for (String path : commits.get(number).getValue().paths().toList()) {
                byPath.computeIfAbsent(path, _ -> new ArrayList<>()).add(number);
            }
        }
    }

    /** Reads only the commits that changed the part's files, on any branch. */
    Trails follow(Survival.Part part) {
        Walk walk = new Walk(part);
        while (!walk.ahead.isEmpty()) {
            walk.step(walk.ahead.removeFirst());
        }
        return new Trails(walk.trails, walk.paths);
    }

    private final class Walk {
        final NavigableSet<Integer> ahead = new TreeSet<>();
        final Set<String> paths = new HashSet<>();
        final IntObjectHashMap<Trail> trails = new IntObjectHashMap<>();
        final IntHashSet written = new IntHashSet();
        /** By the id of a successor, the trails that lead to it. */
        final IntObjectHashMap<List<Trail>> leadingTo = new IntObjectHashMap<>();

        final long since;

        Walk(Survival.Part part) {
            since = part.edits().stream()
                            .mapToLong(CodeChanges.Edit::time)
                            .min()
                            .orElse(0)
                    - Attribution.SKEW;
            for (CodeChanges.Edit edit : part.edits()) {
                Arrays.stream(edit.lines()).forEach(line -> written.add(LineChanges.idOf(line)));
            }
            part.homes().forEach(path -> enter(path, -1));
        }

        private void enter(String path, int after) {
            if (paths.add(path)) {
                byPath.getOrDefault(path, List.of()).stream()
                        .filter(number ->
                                number > after && commits.get(number).getValue().time() >= since)
                        .forEach(ahead::add);
            }
        }

        void step(int number) {
            LineChanges changes = commits.get(number).getValue();
            String commit = commits.get(number).getKey();
            note(changes.removed(), new Event(commit, changes.time(), false));
            note(changes.restored(), new Event(commit, changes.time(), true));
            for (LineChanges.Rewrite rewrite : changes.rewrites()) {
                for (int at = 0; at < rewrite.before().length && paths.contains(rewrite.from()); at++) {
                    for (Trail trail : trailsThrough(rewrite.before()[at])) {
                        extend(trail, rewrite.after()[at]);
                        enter(rewrite.to(), number);
                    }
                }
            }
        }

        private void note(Map<String, int[]> lines, Event event) {
            lines.forEach((path, ids) -> {
                for (int at = 0; at < ids.length && paths.contains(path); at++) {
                    trailsThrough(ids[at]).forEach(trail -> trail.events().add(event));
                }
            });
        }

        private void extend(Trail trail, int successor) {
            if (!trail.successors().contains(successor)) {
                trail.successors().add(successor);
                leadingTo.putIfAbsent(successor, new ArrayList<>(1));
                leadingTo.get(successor).add(trail);
            }
        }

        private List<Trail> trailsThrough(int line) {
            List<Trail> found = new ArrayList<>(leadingTo.getOrDefault(line, List.of()));
            if (written.contains(line)) {
                trails.putIfAbsent(line, new Trail(new IntArrayList(1), new ArrayList<>(1)));
                found.add(trails.get(line));
            }
            return found;
        }
    }
}
