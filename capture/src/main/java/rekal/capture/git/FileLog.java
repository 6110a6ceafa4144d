package rekal.capture.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Scanner;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads how files changed, newest first, in a bounded part of the history. Paths start at the root. Diffs ignore white space, and
 * their commits have no body.
 */
public record FileLog(Repository repository) {
    /** A file's path before and after a commit. */
    public record Rename(String from, String to) {
        public static Rename none(String path) {
            return new Rename(path, path);
        }
    }

    /** A commit that deleted a file, or renamed it. */
    public record Deletion(String commit, String path) {}

    private static final List<String> HUNKS = List.of("--patch", "--unified=0", "--ignore-all-space");

    /** The commit that follows the newest {@code count} of a tip. Empty if the history is no longer than that. */
    public Optional<String> horizon(String tip, int count) {
        return git().run("rev-list", "--skip=" + count, "--max-count=1", tip, "--").lines().stream()
                .findFirst();
    }

    /** The commits that changed a file, each before its parents. Those are the nearest ancestors that changed it too. */
    public List<History.Node> revisions(String tip, @Nullable String horizon, String path) {
        String range = horizon == null ? tip : horizon + ".." + tip;
        return git().run("rev-list", "--parents", "--date-order", range, "--", literal(path)).lines().stream()
                .map(line -> List.of(line.split(" ")))
                .map(hashes -> new History.Node(hashes.getFirst(), hashes.subList(1, hashes.size())))
                .toList();
    }

    /**
     * Passes each revision with its diff against each parent, until the reader returns false or the clone lacks a file. A revision
     * without parents has one diff.
     */
    public void read(List<History.Node> revisions, String path, BiPredicate<History.Node, List<CommitDiff>> reader) {
        List<String> pairs = revisions.stream()
                .flatMap(node -> node.parents().isEmpty()
                        ? Stream.of(node.sha())
                        : node.parents().stream().map(parent -> node.sha() + " " + parent))
                .toList();
        Deque<History.Node> left = new ArrayDeque<>(revisions);
        List<CommitDiff> diffs = new ArrayList<>();
        diffs(pairs, List.of("--always", "--", literal(path)), diff -> {
            diffs.add(diff);
            if (diffs.size() < left.element().parents().size()) {
                return true;
            }
            List<CommitDiff> ofOneRevision = List.copyOf(diffs);
            diffs.clear();
            return reader.test(left.remove(), ofOneRevision);
        });
    }

    /** Passes those of the newest commits that add or remove a line with an identifier, until the reader returns false. */
    public void changing(
            String identifier, String tip, int count, List<String> pathspecs, Predicate<CommitDiff> reader) {
        List<String> options = new ArrayList<>(List.of("-G" + identifier.replace("$", "[$]"), "--"));
        options.addAll(pathspecs);
        diffs(newest(tip, count), options, reader);
    }

    /** The files that the newest commits deleted. Merges are left out. */
    public List<Deletion> deletions(String tip, int count) {
        Deque<String> fields = new ArrayDeque<>(git().feed(
                        asInput(newest(tip, count)),
                        "diff-tree",
                        "--stdin",
                        "-r",
                        "-z",
                        "--name-status",
                        "--diff-filter=D")
                .fields());
        List<Deletion> deletions = new ArrayList<>();
        String commit = "";
        while (fields.size() > 1) {
            String field = fields.remove();
            if (field.equals("D")) {
                deletions.add(new Deletion(commit, fields.remove()));
            } else {
                commit = field;
            }
        }
        return deletions;
    }

    /** The first commit after one, and up to HEAD, that deleted a file or renamed it. */
    public Optional<String> firstDeletion(String after, String path) {
        List<String> changing = git().run(
                        "rev-list", "--reverse", "--topo-order", after + "..HEAD", "--", literal(path))
                .lines();
        return git()
                .feed(
                        asInput(changing),
                        "diff-tree",
                        "--stdin",
                        "-r",
                        "--name-only",
                        "--diff-filter=D",
                        "--",
                        literal(path))
                .lines()
                .stream()
                .filter(changing::contains)
                .findFirst();
    }

    /** The rename from or to a path that a commit made. */
    public Optional<Rename> renameIn(String commit, String path) {
        return renameOf(path, "diff-tree", "-r", commit + "^", commit);
    }

    /** The rename from or to a path that is not committed yet. */
    public Optional<Rename> uncommittedRename(String path) {
        return renameOf(path, "diff-index", "HEAD");
    }

    private Optional<Rename> renameOf(String path, String... command) {
        String[] arguments = Stream.concat(
                        Stream.of(command), Stream.of("-z", "--name-status", "-M", "--diff-filter=R", "--"))
                .toArray(String[]::new);
        List<String> fields = git().run(arguments).fields();
        for (int at = 0; at + 2 < fields.size(); at += 3) {
            if (fields.subList(at + 1, at + 3).contains(path)) {
                return Optional.of(new Rename(fields.get(at + 1), fields.get(at + 2)));
            }
        }
        return Optional.empty();
    }

    /** What a commit changed in a file that it may have renamed. */
    public Optional<CommitDiff> diff(String commit, Rename file) {
        List<CommitDiff> found = new ArrayList<>();
        diffs(List.of(commit), List.of("--always", "-M", "--", literal(file.from()), literal(file.to())), found::add);
        return found.stream().findFirst();
    }

    /** How the work tree's file differs from HEAD's. */
    public List<CommitDiff.Hunk> uncommitted(Rename file) {
        return hunks("", "diff-index", "-M", "HEAD", "--", literal(file.from()), literal(file.to()));
    }

    /** How a text differs from the work tree's file. */
    public List<CommitDiff.Hunk> unsaved(String path, String text) {
        return hunks(
                text,
                "diff",
                "--no-index",
                "--no-color",
                "--no-ext-diff",
                "--no-textconv",
                "--inter-hunk-context=0",
                "--",
                "./" + path,
                "-");
    }

    private List<CommitDiff.Hunk> hunks(String input, String command, String... more) {
        String[] arguments = Stream.of(List.of(command), HUNKS, List.of(more))
                .flatMap(List::stream)
                .toArray(String[]::new);
        return CommitDiff.hunks(git().feed(input, arguments).output());
    }

    private void diffs(List<String> commits, List<String> options, Predicate<CommitDiff> reader) {
        List<String> command =
                List.of("diff-tree", "--stdin", "-r", "--root", "--encoding=UTF-8", "--format=%n%x01%H%n%aN%n%at%n%s");
        git().stream(
                asInput(commits),
                output -> {
                    Scanner printed = new Scanner(output, UTF_8).useDelimiter("\n\u0001");
                    boolean wanted = true;
                    while (wanted && printed.hasNext()) {
                        wanted = reader.test(parse(printed.next()));
                    }
                    return "";
                },
                Stream.of(command, HUNKS, options).flatMap(List::stream).toList());
    }

    private static CommitDiff parse(String printed) {
        String[] fields = (printed + "\n\n\n\n").split("\n", 5);
        return new CommitDiff(
                fields[0],
                fields[1],
                Instant.ofEpochMilli(PatchParser.millis(fields[2])),
                fields[3],
                "",
                CommitDiff.hunks(fields[4]));
    }

    private List<String> newest(String tip, int count) {
        return git().run("rev-list", "--max-count=" + count, tip, "--").lines();
    }

    private static String asInput(List<String> lines) {
        return String.join("\n", lines) + "\n";
    }

    private static String literal(String path) {
        return ":(literal)" + path;
    }

    private Git git() {
        return repository
                .in(repository.root())
                .git()
                .with("-c", "core.quotePath=false", "-c", "core.bigFileThreshold=" + History.MAX_FILE_BYTES);
    }
}
