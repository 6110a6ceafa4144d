package rekal.engine.snapshot;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.CommitPoint;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Checkpoint;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.TurnTimes;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.core.ReadView;
import rekal.search.query.PathPattern;

/** Freezes and thaws the caller's work tree. HEAD, git's index and the stash are never touched. */
public final class Snapshots {
    private static final Map<String, String> UNFINISHED = Map.of(
            "MERGE_HEAD", "merge",
            "rebase-merge", "rebase",
            "rebase-apply", "rebase",
            "CHERRY_PICK_HEAD", "cherry-pick",
            "REVERT_HEAD", "revert");

    /** Fewer characters are more likely a commit's name. */
    private static final int SHORTEST_ID = 4;

    private final Repository repository;
    private final SnapshotStore store;

    public Snapshots(Repository repository) {
        this.repository = repository;
        store = new SnapshotStore(repository);
    }

    /** Takes a snapshot. The files are read while {@code capture} brings the conversation up to it. */
    public Frozen freeze(String message, Runnable capture) {
        try (FileMutex.Held _ = store.lock()) {
            return store.take(root(), message, capture);
        }
    }

    /** Oldest first, of every worktree. */
    public List<Frozen> list() {
        return store.all();
    }

    /** Deletes the snapshots that were taken before a time, and returns them. */
    public List<Frozen> prune(Instant before) {
        try (FileMutex.Held _ = store.lock()) {
            List<Frozen> old = list().stream()
                    .filter(frozen -> frozen.time().isBefore(before))
                    .toList();
            store.delete(old);
            return old;
        }
    }

    /** Deletes snapshots, and every file that no other has. */
    public void delete(List<Frozen> snapshots) {
        try (FileMutex.Held _ = store.lock()) {
            store.delete(snapshots);
        }
    }

    /** The one snapshot whose id starts with a prefix. */
    public Optional<Frozen> named(String prefix) {
        List<Frozen> found = list().stream()
                .filter(frozen -> !prefix.isEmpty() && frozen.id().startsWith(prefix.toUpperCase(Locale.ROOT)))
                .toList();
        if (found.size() > 1) {
            throw new RekalException(
                    "'" + prefix + "' names " + found.size() + " snapshots. 'rekal freeze --list' has their ids.");
        }
        return found.stream().findFirst();
    }

    /** This work tree's last snapshot up to a time. */
    public Optional<Frozen> at(Instant time) {
        return list().reversed().stream()
                .filter(frozen -> frozen.workTree().equals(root().toString())
                        && frozen.time().toEpochMilli() <= time.toEpochMilli())
                .findFirst();
    }

    /** The branch that a snapshot was taken on, if the caller is on another. */
    public Optional<String> otherBranchOf(Frozen snapshot) {
        String current = repository.head(Instant.EPOCH).map(CommitPoint::branch).orElse("");
        return Optional.ofNullable(snapshot.branch()).filter(branch -> !branch.equals(current));
    }

    /** What {@link #thaw} would do. {@code paths} are files, folders or globs from the caller's folder; none means all. */
    public ThawResult preview(Frozen snapshot, List<String> paths) {
        requireNoUnfinishedOperation();
        try (FileMutex.Held _ = store.lock()) {
            return plan(snapshot, store.files(store.read(root())), paths).outcome(null, momentOf(snapshot));
        }
    }

    /** Freezes the present, then restores a snapshot. A file that changes in between is left alone. */
    public ThawResult thaw(Frozen snapshot, List<String> paths) {
        return thaw(snapshot, paths, _ -> {});
    }

    /** The same, but changes no file that a {@link #preview} of the same paths did not list. */
    public ThawResult thaw(ThawResult listed, List<String> paths) {
        return thaw(listed.snapshot(), paths, plan -> plan.restrictTo(listed));
    }

    private ThawResult thaw(Frozen snapshot, List<String> paths, Consumer<ThawPlan> narrowing) {
        requireNoUnfinishedOperation();
        ThawResult.Moment moment = momentOf(snapshot);
        try (FileMutex.Held _ = store.lock()) {
            Frozen undo = store.take(root(), "before thawing " + snapshot.shortId(), () -> {});
            SortedMap<String, SnapshotStore.Blob> present = store.files(undo);
            ThawPlan plan = plan(snapshot, present, paths);
            narrowing.accept(plan);
            store.requireIntact(undo, plan.replaced());
            try {
                plan.apply(repository.environment().folder());
            } catch (RekalException failure) {
                throw new RekalException(
                        failure.getMessage() + "\nThe thaw is half done. 'rekal thaw " + undo.shortId()
                                + "' brings back what was there.",
                        failure);
            }
            return plan.outcome(undo, moment);
        }
    }

    private ThawPlan plan(Frozen snapshot, SortedMap<String, SnapshotStore.Blob> present, List<String> paths) {
        List<String> known = paths.isEmpty()
                ? List.of()
                : ThawPlan.readable(Stream.concat(present.keySet().stream(), store.files(snapshot).keySet().stream())
                        .toList());
        List<Predicate<String>> patterns =
                paths.stream().map(path -> pattern(path, known)).toList();
        return new ThawPlan(
                repository.in(root()),
                store,
                snapshot,
                present,
                name -> patterns.isEmpty() || patterns.stream().anyMatch(pattern -> pattern.test(name)));
    }

    /** As for git, a plain name is one path, not that name in every folder. */
    private Predicate<String> pattern(String given, List<String> known) {
        String path = root().relativize(repository.environment().resolve(given)).toString();
        Predicate<String> plain = name -> path.isEmpty() || name.equals(path) || name.startsWith(path + "/");
        return Stream.of(plain, path.matches("(?s).*[*?\\[{].*") ? new PathPattern(path) : plain)
                .filter(pattern -> known.stream().anyMatch(pattern))
                .findFirst()
                .orElseThrow(
                        () -> new RekalException("'" + given + "' names no file of the snapshot or the work tree."));
    }

    /** Opens a snapshot in a new worktree, detached at the commit that it was taken on. */
    public ThawResult openInWorktree(Frozen snapshot, Path folder, boolean dryRun) {
        if (Files.exists(folder)
                && (!Files.isDirectory(folder) || !SafeFiles.list(folder).isEmpty())) {
            throw new RekalException(folder + " is in use. Name a new or empty folder.");
        }
        try (FileMutex.Held _ = store.lock()) {
            SortedMap<String, SnapshotStore.Blob> files = store.files(snapshot);
            store.requireIntact(snapshot, files.values());
            if (!dryRun) {
                addWorktree(snapshot, folder);
                store.write(snapshot, files, SafeFiles.createFolder(folder));
            }
            return new ThawResult(
                    snapshot, ThawPlan.readable(files.keySet()), List.of(), List.of(), null, momentOf(snapshot));
        }
    }

    /** Adds an empty worktree at the snapshot's commit, or at HEAD if git no longer has that. */
    private void addWorktree(Frozen snapshot, Path folder) {
        String head = snapshot.head();
        Map<String, String> known = repository.resolve(head == null ? List.of() : List.of(head));
        known.values().stream().findFirst().or(repository::headCommit).ifPresent(sha -> {
            repository.git().require("worktree", "add", "--quiet", "--detach", "--no-checkout", folder.toString(), sha);
            new Git(repository.environment().in(folder)).require("read-tree", "HEAD");
        });
    }

    /** The last thing said by then in one of this clone's sessions, preferring those on the snapshot's branch. */
    private ThawResult.@Nullable Moment momentOf(Frozen snapshot) {
        try {
            return Ledger.read(
                            Store.of(repository),
                            ledger -> new TurnTimes(ledger)
                                    .lastOwn(snapshot.time(), requireNonNullElse(snapshot.branch(), "")))
                    .map(place -> new ThawResult.Moment(place.sessionId(), place.turn()))
                    .orElse(null);
        } catch (RekalException _) {
            // The files can come back without the ledger.
            return null;
        }
    }

    /** Empty if the snapshot has no such file. */
    public Optional<String> text(Frozen frozen, String path) {
        try (FileMutex.Held _ = store.lock()) {
            return store.text(frozen.tree(), path);
        }
    }

    /** Each point is a snapshot, a checkpoint or a commit. With no second, it is the work tree as it is now. */
    public Difference diff(String from, @Nullable String to, ReadView view) {
        try (FileMutex.Held _ = store.lock()) {
            Difference.Point first = point(from, view);
            Difference.Point second = to == null
                    ? new Difference.Point(
                            "present", "", Instant.now(), store.read(root()).tree())
                    : point(to, view);
            return new Difference(
                    first,
                    second,
                    store.patch(first.tree(), second.tree()),
                    view.ledger(ledger -> Difference.said(ledger, first.time(), second.time())));
        }
    }

    private Difference.Point point(String name, ReadView view) {
        Optional<Difference.Point> commit = repository
                .committedAt(name)
                .map(point -> new Difference.Point("commit", point.sha(), point.time(), point.sha()));
        Optional<String> id = Optional.of(name).filter(prefix -> prefix.length() >= SHORTEST_ID);
        return commit.or(() -> id.flatMap(this::named)
                        .map(frozen -> new Difference.Point("snapshot", frozen.id(), frozen.time(), frozen.tree())))
                .or(() -> id.flatMap(prefix -> checkpoint(prefix, view)))
                .orElseThrow(() -> new RekalException("'" + name
                        + "' is no snapshot, checkpoint or commit. See 'rekal freeze --list' and 'rekal log'."));
    }

    private Optional<Difference.Point> checkpoint(String prefix, ReadView view) {
        List<Checkpoint> found = view.ledger(ledger -> Checkpoint.startingWith(ledger, prefix));
        if (found.size() > 1) {
            throw new RekalException("'" + prefix + "' names " + found.size() + " checkpoints. Give more of the id.");
        }
        return found.stream()
                .findFirst()
                .map(only -> new Difference.Point("checkpoint", only.id(), only.time(), only.sha()));
    }

    private void requireNoUnfinishedOperation() {
        Path gitDir = repository.gitDir();
        UNFINISHED.forEach((file, action) -> {
            if (Files.exists(gitDir.resolve(file))) {
                throw new RekalException(
                        "a " + action + " is under way. Finish or abort it first, or use --worktree DIR.");
            }
        });
    }

    private Path root() {
        Path root = repository.workTree();
        if (root == null) {
            throw new RekalException("there is no work tree here. Change to one.");
        }
        return root;
    }
}
