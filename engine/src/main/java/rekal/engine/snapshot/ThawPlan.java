package rekal.engine.snapshot;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * The writes and deletions that turn a work tree into a snapshot. They touch only files that a snapshot of the present
 * can bring back.
 */
final class ThawPlan {
    private final Repository repository;
    private final SnapshotStore snapshots;
    private final Frozen target;
    private final WorkFiles tree;
    private final SortedMap<String, SnapshotStore.Blob> present;
    private final SortedMap<String, SnapshotStore.Blob> writes;
    private final NavigableSet<String> deletions;
    private final NavigableSet<String> skipped = new TreeSet<>();

    ThawPlan(
            Repository repository,
            SnapshotStore snapshots,
            Frozen target,
            SortedMap<String, SnapshotStore.Blob> present,
            Predicate<String> wanted) {
        this.repository = repository;
        this.snapshots = snapshots;
        this.target = target;
        this.present = present;
        tree = new WorkFiles(repository.root());
        SortedMap<String, SnapshotStore.Blob> files = snapshots.files(target);
        writes = new TreeMap<>(files);
        writes.entrySet()
                .removeIf(file -> file.getValue().equals(present.get(file.getKey()))
                        || !wanted.test(WorkFiles.readable(file.getKey())));
        deletions = new TreeSet<>(present.keySet());
        deletions.removeIf(name -> files.containsKey(name) || !wanted.test(WorkFiles.readable(name)));
        snapshots.requireIntact(target, writes.values());

        List<String> lacking = writes.keySet().stream()
                .filter(name -> !present.containsKey(name))
                .toList();
        Set<String> ignored = ignored(
                repository.git(),
                lacking.stream()
                        .filter(name -> WorkFiles.parentsOf(name).stream()
                                .noneMatch(parent -> Files.isSymbolicLink(tree.path(parent))))
                        .toList());
        if (Stream.concat(writes.keySet().stream(), deletions.stream()).anyMatch(ThawPlan::isGitignore)) {
            // Do not delete a file that is missing from the snapshot only because it was ignored then.
            skipped.addAll(ignoredBy(files, List.copyOf(deletions)));
            deletions.removeAll(skipped);
        }
        lacking.stream()
                .filter(name -> ignored.contains(name) || isBlocked(name))
                .forEach(skipped::add);
        writes.keySet().removeAll(skipped);
    }

    private static boolean isGitignore(String name) {
        return ("/" + name).endsWith("/.gitignore");
    }

    private Set<String> ignoredBy(Map<String, SnapshotStore.Blob> files, List<String> names) {
        Path scratch = Store.of(repository).thawIgnoreRules();
        SafeFiles.delete(scratch);
        Map<String, SnapshotStore.Blob> rules = new HashMap<>(files);
        rules.keySet().removeIf(name -> !isGitignore(name));
        snapshots.write(target, rules, SafeFiles.createFolder(scratch));

        Set<String> ignored = ignored(
                new Git(repository.environment().in(scratch))
                        .with("--git-dir=" + repository.gitDir(), "--work-tree=" + scratch),
                names);
        SafeFiles.delete(scratch);
        return ignored;
    }

    /** With "./", no name is taken for a pathspec's magic. */
    private static Set<String> ignored(Git git, List<String> names) {
        return git
                .rawOrFailed(
                        SnapshotStore.zeroEnded(
                                names.stream().map(name -> "./" + name).toList()),
                        "check-ignore",
                        "-z",
                        "--stdin")
                .fields()
                .stream()
                .map(name -> name.substring("./".length()))
                .collect(Collectors.toSet());
    }

    private boolean isBlocked(String name) {
        for (String parent : WorkFiles.parentsOf(name)) {
            if (!tree.isFolder(parent)) {
                return tree.exists(parent) && !deletions.contains(parent);
            }
            if (tree.exists(parent + "/.git")) {
                return true;
            }
        }
        return tree.exists(name) && !(tree.isFolder(name) && tree.holdsOnly(name, deletions));
    }

    /** The present's files that are about to be overwritten or deleted. */
    List<SnapshotStore.Blob> replaced() {
        return present.entrySet().stream()
                .filter(file -> writes.containsKey(file.getKey()) || deletions.contains(file.getKey()))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** Skips every write and deletion that a preview did not list as such. */
    void restrictTo(ThawResult listed) {
        Set<String> written = Set.copyOf(listed.written());
        Set<String> deleted = Set.copyOf(listed.deleted());
        skip(writes.keySet(), name -> !written.contains(WorkFiles.readable(name)));
        skip(deletions, name -> !deleted.contains(WorkFiles.readable(name)));
    }

    /**
     * Carries the plan out. Each file is checked just before it is replaced. One that has changed since the present was
     * frozen is in no snapshot, so it is skipped.
     */
    void apply(Path current) {
        Path stage = snapshots.stage();
        SafeFiles.delete(stage);
        try {
            snapshots.write(target, writes, SafeFiles.createFolder(stage));
            skip(deletions, name -> !deleteIfUnchanged(name, current));
            WorkFiles staged = new WorkFiles(stage);
            skip(writes.keySet(), name -> !tree.put(staged.path(name), name, present.get(name)));
        } finally {
            SafeFiles.delete(stage);
        }
    }

    private boolean deleteIfUnchanged(String name, Path current) {
        boolean unchanged = tree.isUnchanged(name, requireNonNull(present.get(name)));
        if (unchanged) {
            tree.delete(name, current);
        }
        return unchanged;
    }

    /** Tests each name in order, and skips those that the test picks. */
    private void skip(Set<String> names, Predicate<String> picked) {
        for (String name : List.copyOf(names)) {
            if (picked.test(name)) {
                names.remove(name);
                skipped.add(name);
            }
        }
    }

    ThawResult outcome(@Nullable Frozen undo, ThawResult.@Nullable Moment moment) {
        return new ThawResult(target, readable(writes.keySet()), readable(deletions), readable(skipped), undo, moment);
    }

    static List<String> readable(Collection<String> names) {
        return names.stream().map(WorkFiles::readable).toList();
    }
}
