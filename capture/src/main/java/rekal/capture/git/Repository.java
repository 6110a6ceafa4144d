package rekal.capture.git;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.CacheScope;
import rekal.capture.Environment;
import rekal.capture.RekalException;

/**
 * A git repository, seen from one folder.
 *
 * @param commonDir the git folder that all worktrees share
 * @param workTree the root of the caller's work tree; null in a bare repository or inside the git folder
 * @param caches what is kept between operations. Every view that is derived from this one shares it
 * @param memory null unless git's answers are kept
 */
public record Repository(
        Environment environment,
        Path commonDir,
        @Nullable Path workTree,
        CacheScope caches,
        GitMemory.@Nullable AtHead memory) {
    /** Up to this size, reading the file of packed refs is quicker than starting git. */
    private static final int MAX_PACKED_REFS_BYTES = 200_000;

    Repository(Environment environment, Path commonDir, @Nullable Path workTree, CacheScope caches) {
        this(environment, commonDir, workTree, caches, null);
    }

    /** Opens the repository that holds the environment's folder, for a single operation. */
    public static Repository open(Environment environment) {
        return open(environment, CacheScope.none());
    }

    /** Opens the repository that holds the environment's folder. The caller closes the caches. */
    public static Repository open(Environment environment, CacheScope caches) {
        return caches.get(KnownWorkTrees.class, KnownWorkTrees::new).open(environment, caches);
    }

    static Repository askGit(Environment environment, CacheScope caches) {
        Git.Result result =
                new Git(environment).run("rev-parse", "--path-format=absolute", "--git-common-dir", "--show-toplevel");
        List<String> lines = result.lines();
        if (lines.isEmpty()) {
            throw new RekalException(
                    result.errors().contains("not a git repository")
                            ? "not in a git repository. Change to one, or try 'rekal demo'."
                            : "git cannot open this repository: " + result.complaint());
        }
        if (lines.getFirst().startsWith("--")) {
            throw new RekalException("this git is too old. Install git 2.31 or newer.");
        }
        Path workTree = lines.size() > 1 ? Path.of(lines.get(1)) : null;
        return new Repository(environment, Path.of(lines.getFirst()), workTree, caches);
    }

    /** The same repository, seen from the root of one of its work trees. */
    public Repository in(Path root) {
        return new Repository(environment.in(root), commonDir, root, caches, memory);
    }

    /** The same repository, seen from its git folder with a caller's variables. */
    public Repository withoutWorkTree(Environment caller) {
        return new Repository(caller.in(commonDir), commonDir, null, caches);
    }

    /** The same, with each question put to git only once. */
    public Repository remembering(GitMemory answers) {
        return new Repository(
                environment,
                commonDir,
                workTree,
                caches,
                new GitMemory.AtHead(answers, headCommit().orElse("") + new HistoryView(this).parentage()));
    }

    /** The root of the work tree, or else the git folder. */
    public Path root() {
        return requireNonNullElse(workTree, commonDir);
    }

    public Git git() {
        return new Git(environment).remembering(memory);
    }

    public Settings settings() {
        return caches.get(SettingsCache.class, SettingsCache::new).of(this);
    }

    /** The root of every worktree that git knows, including those whose folder is gone, but none whose path another has taken. */
    public List<Path> workTrees() {
        Set<Path> roots = new LinkedHashSet<>();
        if (workTree != null) {
            roots.add(workTree);
        }
        // With no linked worktree there is nothing to add, and no process to start.
        if (workTree == null || Files.isDirectory(commonDir.resolve("worktrees"))) {
            for (String line : git().require("worktree", "list", "--porcelain").lines()) {
                if (line.startsWith("worktree ")) {
                    Path root = Path.of(line.substring("worktree ".length()));
                    if (Files.notExists(root) || hasWorkTree(root)) {
                        roots.add(root);
                    }
                }
            }
        }
        // git lists the git folder itself for a submodule or a bare repository.
        roots.remove(commonDir);
        return List.copyOf(roots);
    }

    /** Whether a folder is now one of this repository's work trees. Git's list cannot tell: a copy's list names the original's. */
    public boolean hasWorkTree(Path root) {
        if (root.equals(workTree) || isMainWorkTree(root)) {
            return true;
        }
        Path gitDir = gitDirOf(root);
        Path linked = commonDir.resolve("worktrees").resolve(String.valueOf(gitDir.getFileName()));
        // Once the repository has moved, its linked worktrees point nowhere until 'git worktree repair'.
        return isSame(gitDir, linked) || (Files.notExists(gitDir) && Files.isDirectory(linked));
    }

    /** Whether a folder is now the work tree that is not a linked one. */
    public boolean isMainWorkTree(Path root) {
        return isSame(gitDirOf(root), commonDir);
    }

    /** The folder {@code .git}, or the one that a file of that name points to. */
    public static Path gitDirOf(Path root) {
        Path link = root.resolve(".git");
        return Git.linesOf(link).stream()
                .findFirst()
                .map(line -> link.resolveSibling(line.replaceFirst("^gitdir: ", "")))
                .orElse(link);
    }

    /** The nearest folder that has a {@code .git}: the given one, or one above it. It is found without starting git. */
    public static Optional<Path> rootAround(Path folder) {
        return Stream.iterate(folder, Objects::nonNull, Path::getParent)
                .filter(candidate -> Files.exists(candidate.resolve(".git")))
                .findFirst();
    }

    /** The git folder that a work tree shares with the others, as its files name it. */
    public static Path commonDirOf(Path root) {
        Path gitDir = gitDirOf(root);
        return Git.linesOf(gitDir.resolve("commondir")).stream()
                .findFirst()
                .map(gitDir::resolve)
                .orElse(gitDir);
    }

    private static boolean isSame(Path one, Path other) {
        try {
            return Files.exists(one) && Files.isSameFile(one, other);
        } catch (IOException _) {
            return false;
        }
    }

    /** The git folder of the caller's own worktree. */
    public Path gitDir() {
        return Path.of(git().require("rev-parse", "--absolute-git-dir").output().strip());
    }

    /** The git folder of the main worktree, and of each linked one. */
    public List<Path> gitDirs() {
        return Stream.concat(
                        Stream.of(commonDir),
                        Stream.of(requireNonNullElse(
                                        commonDir.resolve("worktrees").toFile().listFiles(), new File[0]))
                                .map(File::toPath)
                                .sorted())
                .toList();
    }

    /**
     * The failure of a git command that reads files' contents. rekal never fetches those that a partial clone lacks, so there it names
     * {@code fetching}, a command of the user's that does.
     */
    public RekalException cannot(String action, Git.Result result, String fetching) {
        boolean partial = settings().values().keySet().stream().anyMatch(key -> key.endsWith(".promisor"));
        return new RekalException(
                partial && !fetching.isEmpty()
                        ? "cannot " + action
                                + ": this partial clone lacks some of the files, and rekal does not fetch. Run this once, and try again:\n  "
                                + fetching
                        : "git cannot " + action + ": " + result.complaint());
    }

    /** The caller's HEAD; empty on an unborn branch. */
    public Optional<CommitPoint> head(Instant now) {
        Git.Result result = git().run("rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--");
        return result.succeeded()
                ? Optional.of(new CommitPoint(
                        result.lines().get(0), branchOf(result.lines().get(1)), now))
                : Optional.empty();
    }

    /** The commit at the caller's HEAD. Reading the ref's file spares a process. */
    public Optional<String> headCommit() {
        if (workTree != null && !environment.variables().containsKey("GIT_DIR")) {
            Optional<String> commit = Git.linesOf(gitDirOf(workTree).resolve("HEAD")).stream()
                    .flatMap(head ->
                            head.startsWith("ref: ") ? valueOf(head.substring("ref: ".length())) : Stream.of(head))
                    .filter(line -> line.length() >= 40 && line.chars().allMatch(HexFormat::isHexDigit))
                    .findFirst();
            if (commit.isPresent()) {
                return commit;
            }
        }
        return head(Instant.EPOCH).map(CommitPoint::sha);
    }

    private Stream<String> valueOf(String ref) {
        Path packed = commonDir.resolve("packed-refs");
        return Files.exists(commonDir.resolve(ref)) || packed.toFile().length() > MAX_PACKED_REFS_BYTES
                ? Git.linesOf(commonDir.resolve(ref)).stream()
                : Git.linesOf(packed).stream()
                        .filter(line -> line.endsWith(" " + ref))
                        .map(line -> line.substring(0, line.indexOf(' ')));
    }

    /** The branch that a full ref names, if it is one. */
    public static @Nullable String branchOf(String ref) {
        return ref.startsWith("refs/heads/") ? ref.substring("refs/heads/".length()) : null;
    }

    /** The full hashes of those revisions that name a commit here. */
    public Map<String, String> resolve(Collection<String> revisions) {
        List<String> asked = revisions.stream()
                .filter(revision -> !revision.contains("\n"))
                .distinct()
                .toList();
        Map<String, String> commits = new HashMap<>();
        if (!asked.isEmpty()) {
            List<String> answers = git().feed(
                            String.join("^{commit}\n", asked) + "^{commit}\n", "cat-file", "--batch-check")
                    .lines();
            for (int i = 0; i < answers.size(); i++) {
                String[] words = answers.get(i).split(" ");
                if (words.length == 3 && words[1].equals("commit")) {
                    commits.put(asked.get(i), words[0]);
                }
            }
        }
        return commits;
    }

    /** The commit that a revision names, with the end of the second in which it was committed. */
    public Optional<CommitPoint> committedAt(String revision) {
        return Optional.ofNullable(resolve(List.of(revision)).get(revision))
                .map(sha -> new CommitPoint(
                        sha,
                        null,
                        requireNonNull(commitTimes(List.of(sha)).get(sha))
                                .plusSeconds(1)
                                .minusMillis(1)));
    }

    /** The committer's times of those commits that still exist. */
    public Map<String, Instant> commitTimes(Collection<String> commits) {
        return formatted(commits, "%ct").entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, time -> Instant.ofEpochSecond(Long.parseLong(time.getValue()))));
    }

    /** The author's times of those revisions that name a commit here. */
    public Map<String, Instant> authorTimes(Collection<String> revisions) {
        Map<String, String> commits = resolve(revisions);
        Map<String, String> seconds = formatted(commits.values(), "%at");
        return commits.entrySet().stream()
                .filter(commit -> !seconds.getOrDefault(commit.getValue(), "").isEmpty())
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        commit ->
                                Instant.ofEpochSecond(Long.parseLong(requireNonNull(seconds.get(commit.getValue()))))));
    }

    /** The subjects of those commits that still exist. */
    public Map<String, String> subjects(Collection<String> commits) {
        return formatted(commits, "%s");
    }

    /** The authors' addresses, by the mailmap, of those commits that still exist. */
    public Map<String, String> authors(Collection<String> commits) {
        return formatted(commits, "%aE");
    }

    private Map<String, String> formatted(Collection<String> commits, String format) {
        Map<String, String> values = new HashMap<>();
        if (!commits.isEmpty()) {
            Git.Result result = git().feed(
                            String.join("\n", commits) + "\n",
                            "rev-list",
                            "--ignore-missing",
                            "--no-walk",
                            "--format=%H " + format,
                            "--stdin");
            for (String line : result.lines()) {
                String[] pair = line.split(" ", 2);
                if (pair.length == 2 && !pair[0].equals("commit")) {
                    values.put(pair[0], pair[1]);
                }
            }
        }
        return values;
    }

    /** A commit's diff against its first parent, or the empty tree. Empty when the commit is gone. */
    public List<FileChange> changes(String commit) {
        Git.Result result = diff(commit, "--find-renames");
        // Finding renames reads file contents, which a partial clone may lack.
        Iterator<String> fields = (result.succeeded() ? result : diff(commit, "--no-renames"))
                .fields()
                .iterator();
        List<FileChange> changes = new ArrayList<>();
        while (fields.hasNext()) {
            String type = fields.next().substring(0, 1);
            String path = fields.next();
            changes.add(
                    type.equals("R") ? new FileChange(type, fields.next(), path) : new FileChange(type, path, null));
        }
        return changes;
    }

    private Git.Result diff(String commit, String renames) {
        return git().run(
                        "diff-tree",
                        "-r",
                        "-z",
                        "--root",
                        "--no-commit-id",
                        "--name-status",
                        "--diff-merges=first-parent",
                        renames,
                        commit,
                        "--");
    }
}
