package rekal.index.link;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntHashSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import rekal.capture.git.Patch;
import rekal.capture.session.Hashes;

/** Finds the {@link LineChanges} of commits, which it must be given oldest first. */
final class LineChangeFinder {
    /** What written lines have turned into. These are followed like the written lines themselves. */
    private final IntHashSet successors = new IntHashSet();

    private final IntHashSet removedEarlier = new IntHashSet();

    /** Takes an earlier commit into account. */
    void remember(LineChanges changes) {
        changes.rewrites().forEach(rewrite -> successors.addAll(rewrite.after()));
        changes.removed().values().forEach(removedEarlier::addAll);
    }

    /** Empty if the commit neither removes nor restores any line that is followed. */
    Optional<LineChanges> in(Patch patch, WorkLookup lookup) {
        Map<String, int[]> removed = new HashMap<>();
        Map<String, int[]> restored = new HashMap<>();
        List<LineChanges.Rewrite> rewrites = new ArrayList<>();
        SuccessorFinder finder = new SuccessorFinder(patch);
        for (Patch.FilePatch file : patch.files()) {
            Map<String, Map<Integer, Integer>> byDestination = new HashMap<>();
            IntArrayList gone = new IntArrayList();
            for (String line : without(file.removed(), file.added())) {
                if (successors.contains(idOf(line)) || !lookup.writersOf(line).isEmpty()) {
                    finder.of(line, file)
                            .ifPresentOrElse(
                                    next -> byDestination
                                            .computeIfAbsent(next.path(), _ -> new LinkedHashMap<>())
                                            .put(idOf(line), idOf(next.text())),
                                    () -> gone.add(idOf(line)));
                }
            }
            byDestination.forEach((path, pairs) -> rewrites.add(
                    new LineChanges.Rewrite(file.oldPath(), path, ints(pairs.keySet()), ints(pairs.values()))));
            removed.put(file.oldPath(), gone.toArray());
            restored.put(file.path(), restoredIn(file));
        }
        List.of(removed, restored).forEach(files -> files.values().removeIf(lines -> lines.length == 0));
        LineChanges changes = new LineChanges(patch.committed(), removed, restored, rewrites);
        remember(changes);
        return changes.paths().findAny().map(_ -> changes);
    }

    private int[] restoredIn(Patch.FilePatch file) {
        return removedEarlier.isEmpty()
                ? new int[0]
                : without(file.added(), file.removed()).stream()
                        .mapToInt(LineChangeFinder::idOf)
                        .filter(removedEarlier::contains)
                        .toArray();
    }

    private static Set<String> without(List<String> lines, List<String> others) {
        Set<String> left = new LinkedHashSet<>(lines);
        others.forEach(left::remove);
        return left;
    }

    private static int idOf(String line) {
        return LineChanges.idOf(Hashes.text(line));
    }

    private static int[] ints(Collection<Integer> values) {
        return values.stream().mapToInt(Integer::intValue).toArray();
    }
}
