package rekal.engine.snapshot;

import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.capture.AsyncTask;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.git.CommitPoint;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.Ulid;
import rekal.capture.store.FileMutex;
import rekal.capture.store.PrivateRepository;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/** The git repository of snapshots. Each is a ref to a commit with a {@link SnapshotMessage}. */
public final class SnapshotStore {
    /** A file of a snapshot. */
    record Blob(String sha, int mode) {}

    private static final int NO_MATCH = 1;
    private static final String REFS = "refs/snapshots/";

    /** These outrank every {@code .gitattributes}, so that git neither converts nor filters a byte. */
    private static final Map<String, String> RAW = Map.of(
            "info/attributes", "* -text -eol -crlf -filter -ident -working-tree-encoding\n",
            "config",
                    "[core]\nautocrlf = false\nsymlinks = true\nsparseCheckout = false\nsplitIndex = false\nignoreStat = false\nprotectNTFS = false\n");

    /**
     * By default git does not fsync loose objects, and a snapshot may be a file's only copy. Versions before 2.36
     * ignore this.
     */
    private static final String[] DURABLE = {"-c", "core.fsync=objects,reference", "-c", "core.fsyncMethod=batch"};

    private final Repository repository;
    private final Store store;
    private final PrivateRepository objects;

    public SnapshotStore(Repository repository) {
        this.repository = repository;
        store = Store.of(repository);
        objects = new PrivateRepository(repository, store.snapshots());
    }

    /** Serializes all who write snapshots or the work tree. Captures do not wait for it. */
    FileMutex.Held lock() {
        FileMutex.Held held = store.lock(Store.Lock.SNAPSHOTS).exclusive();
        try {
            objects.create(RAW);
            return held;
        } catch (RekalException failure) {
            held.close();
            throw failure;
        }
    }

    private Git at(Path root, Path index) {
        SafeFiles.delete(index.resolveSibling(index.getFileName() + ".lock"));
        return objects.in(new Git(objects.environment().in(root).with(Map.of("GIT_INDEX_FILE", index.toString()))))
                .with(DURABLE)
                .with("--work-tree=" + root);
    }

    /** The folder in which a thaw prepares its files. A thaw that was killed leaves some behind. */
    Path stage() {
        return store.thawStage();
    }

    /** A work tree as it is now. */
    record Present(String tree, SortedMap<String, Integer> modes) {}

    /** Stores the files. Each work tree has an index here, by which git skips those that have not changed. Hold the lock. */
    Present read(Path root) {
        Path index = store.snapshotIndex(root);
        AsyncTask<List<String>> listed = AsyncTask.start(() -> repository
                .in(root)
                .git()
                .raw("", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
                .fields());
        Git git = at(root, index);
        Set<String> stale = new HashSet<>(git.raw("", "ls-files", "-z").fields());
        SortedMap<String, Integer> modes = new WorkFiles(root).modes(listed.result());
        stale.removeAll(modes.keySet());
        if (!stale.isEmpty()) {
            git.raw(zeroEnded(stale), "update-index", "--force-remove", "-z", "--stdin");
        }
        git.raw(zeroEnded(modes.keySet()), "update-index", "--add", "--remove", "--replace", "-z", "--stdin");
        return new Present(git.require("write-tree").output().strip(), modes);
    }

    static String zeroEnded(Collection<String> names) {
        return names.stream().map(name -> name + "\0").collect(Collectors.joining());
    }

    /** Reads the files while {@code capture} runs. The snapshot's time is when both are done. Hold the lock. */
    Frozen take(Path root, String message, Runnable capture) {
        AsyncTask<Present> reading = AsyncTask.start(() -> read(root));
        AsyncTask<Optional<CommitPoint>> finding =
                AsyncTask.start(() -> repository.in(root).head(Instant.EPOCH));
        Present present;
        try {
            capture.run();
        } finally {
            present = reading.result();
        }
        Instant now = Instant.now();
        Optional<CommitPoint> head = finding.result();
        Frozen frozen = new Frozen(
                new Ulid().at(now),
                now,
                message,
                present.modes().size(),
                root.toString(),
                head.map(CommitPoint::sha).orElse(null),
                head.map(CommitPoint::branch).orElse(null),
                present.tree());
        String commit =
                objects.commit(present.tree(), Optional.empty(), SnapshotMessage.write(frozen, present.modes()));
        objects.git().with(DURABLE).require("update-ref", REFS + frozen.id(), commit);
        return frozen;
    }

    /** Oldest first. */
    List<Frozen> all() {
        if (!objects.exists()) {
            return List.of();
        }
        String format = "--format=%(refname:lstrip=2) %(tree) %(contents:subject)";
        return objects.git().require("for-each-ref", format, REFS).lines().stream()
                .map(line -> line.split(" ", 3))
                .map(fields -> SnapshotMessage.readSubject(fields[0], fields[1], fields[2]))
                .sorted(Comparator.comparing(Frozen::time))
                .toList();
    }

    public int count() {
        return objects.exists()
                ? objects.git().run("for-each-ref", "--format=x", REFS).lines().size()
                : 0;
    }

    SortedMap<String, Blob> files(Frozen frozen) {
        Json modes = JsonText.parse(objects.git()
                .require("for-each-ref", "--format=%(contents:body)", REFS + frozen.id())
                .output());
        return files(frozen.tree(), (name, executable) -> SnapshotMessage.modeOf(modes, name, executable));
    }

    SortedMap<String, Blob> files(Present present) {
        return files(present.tree(), (name, _) -> present.modes().getOrDefault(name, 0));
    }

    private SortedMap<String, Blob> files(String tree, BiFunction<String, Boolean, Integer> modeOf) {
        SortedMap<String, Blob> files = new TreeMap<>();
        for (String entry : objects.git()
                .raw("", "ls-tree", "-r", "-z", "--full-tree", tree)
                .fields()) {
            String[] words = entry.split("[ \t]", 4);
            String name = words[3];
            int mode = words[0].equals("120000") ? WorkFiles.LINK : modeOf.apply(name, words[0].equals("100755"));
            files.put(name, new Blob(words[2], mode));
        }
        return files;
    }

    /** Writes some of a snapshot's files below a folder, over whatever is in their way. Hold the lock. */
    void write(Frozen frozen, Map<String, Blob> files, Path root) {
        Path index = store.thawIndex();
        SafeFiles.delete(index);
        Git git = at(root, index);
        git.require("read-tree", frozen.tree());
        git.raw(zeroEnded(files.keySet()), "checkout-index", "--force", "-z", "--stdin");
        files.forEach((name, blob) -> new WorkFiles(root).setMode(name, blob.mode()));
        SafeFiles.delete(index);
    }

    /** Fails unless git can read every one of some files, so that a damaged snapshot changes nothing. */
    void requireIntact(Frozen frozen, Collection<Blob> blobs) {
        String names = blobs.stream().map(blob -> blob.sha() + "\n").collect(Collectors.joining());
        // Packing reads each to its end, and fails on one that is missing.
        String[] pack = {"pack-objects", "--quiet", "--stdout", "--window=0", "--compression=0", "--no-reuse-object"};
        if (!objects.git().works(names, pack)) {
            throw new RekalException(
                    "snapshot " + frozen.shortId() + " is damaged, so nothing was changed. See 'rekal verify'.");
        }
    }

    /** The patch between two trees, each a snapshot's or one of the user's commits. */
    String patch(String from, String to) {
        Git.Result diff = withTheUsersObjects()
                .with("-c", "core.quotePath=false")
                .run("diff-tree", "-r", "--patch", "--find-renames", from, to);
        if (!diff.succeeded()) {
            List<String> commits = List.copyOf(
                    new TreeSet<>(repository.resolve(List.of(from, to)).values()));
            throw repository.cannot(
                    "compare the two",
                    diff,
                    commits.stream()
                            .map(commit -> "git archive " + commit.substring(0, Ulid.SHORT_LENGTH) + " >/dev/null")
                            .collect(Collectors.joining(" && ")));
        }
        return diff.output();
    }

    /** The text of one of a tree's files. */
    Optional<String> text(String tree, String path) {
        return Optional.of(withTheUsersObjects().run("cat-file", "blob", tree + ":" + path))
                .filter(Git.Result::succeeded)
                .map(Git.Result::output);
    }

    private Git withTheUsersObjects() {
        Environment both = objects.environment()
                .with(Map.of(
                        "GIT_ALTERNATE_OBJECT_DIRECTORIES",
                        JsonText.write(repository.commonDir().resolve("objects").toString())));
        return objects.in(new Git(both));
    }

    /** Deletes snapshots, and every file that no other has. Hold the lock. */
    void delete(List<Frozen> snapshots) {
        objects.git()
                .raw(
                        snapshots.stream()
                                .map(frozen -> "delete " + REFS + frozen.id() + "\n")
                                .collect(Collectors.joining()),
                        "update-ref",
                        "--stdin");
        store.snapshotIndexes().forEach(SafeFiles::delete);
        SafeFiles.delete(stage());
        objects.git().require("repack", "-a", "-d", "-q");
        objects.git().require("prune", "--expire=now");
    }

    /** The ids of the snapshots that have a text's longest line in a file or in their message, or that git cannot search. */
    public List<String> holding(String text) {
        String line = text.lines().max(Comparator.comparingInt(String::length)).orElse(text);
        Map<String, Boolean> trees = new HashMap<>();
        return all().stream()
                .filter(frozen -> frozen.message().contains(line)
                        || trees.computeIfAbsent(frozen.tree(), tree -> mayContain(tree, line)))
                .map(Frozen::id)
                .toList();
    }

    private boolean mayContain(String tree, String line) {
        Git.Result grep = objects.git().feed(line + "\n", "grep", "--quiet", "--fixed-strings", "-f", "-", tree);
        return grep.exitCode() != NO_MATCH;
    }

    /** What git finds wrong with the stored objects, by snapshot where it can tell. */
    public List<String> damage() {
        if (!objects.exists()) {
            return List.of();
        }
        Git.Result check = objects.git().run("fsck", "--no-dangling", "--no-progress", "--name-objects");
        if (check.succeeded()) {
            return List.of();
        }
        List<String> named = Pattern.compile(REFS + "(\\w+)")
                .matcher(check.output() + check.errors())
                .results()
                .map(match -> "snapshot " + Ulid.shorten(match.group(1)) + " is damaged: " + check.complaint()
                        + " Delete it with 'rekal freeze --delete'.")
                .distinct()
                .toList();
        return named.isEmpty() ? List.of("the snapshots are damaged: " + check.complaint()) : named;
    }
}
