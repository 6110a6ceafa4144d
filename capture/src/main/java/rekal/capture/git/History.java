package rekal.capture.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.session.Hashes;

/**
 * Reads commits and their files. It uses plumbing, which the user's diff settings do not change.
 *
 * @param mostFiles reading the patch of a commit that changes more ends with {@link HugeCommit}
 */
public record History(Repository repository, int mostFiles) {
    /** A commit changes more files than the reader has time for. */
    public static final class HugeCommit extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Larger files are data, and are not read. */
    public static final int MAX_FILE_BYTES = 2 << 20;

    private static final long BEFORE_GIT = Instant.parse("2005-01-01T00:00:00Z").getEpochSecond();
    private static final List<String> WITH_LINES = List.of("--cc", "--patch", "--unified=0", "--find-renames");

    /** git's own limit on the size of a text file. */
    private static final int GITS_LARGEST = 512 << 20;

    /** How patches are read. A file of more than {@code largest} bytes counts as binary, and each line is put into a {@code form}. */
    private record Reading(List<String> options, int largest, UnaryOperator<String> form) {}

    /** A commit's place in the graph. */
    public record Node(String sha, List<String> parents) {}

    public History(Repository repository) {
        this(repository, Integer.MAX_VALUE);
    }

    /** What the branches, the remote branches and every worktree's HEAD point to. */
    public SortedSet<String> tips() {
        return new TreeSet<>(repository
                .git()
                .run(
                        "rev-list",
                        "--no-walk",
                        "--ignore-missing",
                        "--exclude=refs/*",
                        "--all",
                        // Entire keeps transcripts on such a branch. They are large, and quote the lines that sessions
                        // wrote.
                        "--exclude=entire/checkpoints/*",
                        "--branches",
                        "--exclude=*/entire/checkpoints/*",
                        "--remotes")
                .lines());
    }

    /**
     * The commits since a time that some commits reach and others do not, oldest first.
     *
     * @return empty if git no longer has one of those given
     */
    public Optional<List<Node>> walk(Collection<String> from, Collection<String> except, long since) {
        if (except.containsAll(from)) {
            return Optional.of(List.of());
        }
        String revisions = Stream.concat(from.stream(), except.stream().map(sha -> "^" + sha))
                .collect(Collectors.joining("\n", "", "\n"));
        long seconds = Math.max(0, since / 1000);
        // With --max-age git stops at the first commit that is too old, and does not read the whole history.
        // A commit with a wrong date stops it too early, and then the whole history is read after all.
        Optional<List<Node>> recent = except.isEmpty() && seconds > 0
                ? list(revisions, seconds, "--max-age=" + seconds)
                        .filter(found -> !endsAtAWrongDate(from, found, seconds))
                : Optional.empty();
        return recent.or(() -> list(revisions, seconds, "--max-age=0"));
    }

    /** Whether more than {@code most} commits since a time are reachable from the given ones. It stops counting there. */
    public boolean hasMoreThan(int most, Collection<String> from, long since) {
        return most < Integer.MAX_VALUE
                && !from.isEmpty()
                && !repository
                        .git()
                        .feed(
                                String.join("\n", from) + "\n",
                                "rev-list",
                                "--skip=" + most,
                                "--max-count=1",
                                "--max-age=" + Math.max(0, since / 1000),
                                "--stdin")
                        .output()
                        .isEmpty();
    }

    /** Sorts commits, oldest first. */
    public List<String> inOrder(Collection<String> commits) {
        return commits.size() < 2
                ? List.copyOf(commits)
                : repository
                        .git()
                        .feed(String.join("\n", commits) + "\n", "rev-list", "--no-walk", "--reverse", "--stdin")
                        .lines();
    }

    private Optional<List<Node>> list(String revisions, long since, String bound) {
        Git.Result result = repository
                .git()
                .feed(
                        revisions,
                        "rev-list",
                        "--timestamp",
                        "--parents",
                        "--author-date-order",
                        "--reverse",
                        bound,
                        "--stdin");
        return !result.succeeded()
                ? Optional.empty()
                : Optional.of(result.lines().stream()
                        .map(line -> List.of(line.split(" ")))
                        .filter(fields -> Long.parseUnsignedLong(fields.getFirst()) >= since)
                        .map(fields -> new Node(fields.get(1), fields.subList(2, fields.size())))
                        .toList());
    }

    /** Whether a commit at which a walk ended is dated before git existed, or has a parent that is recent. */
    private boolean endsAtAWrongDate(Collection<String> from, List<Node> found, long since) {
        Set<String> reached = found.stream().map(Node::sha).collect(Collectors.toSet());
        String ends = Stream.concat(from.stream(), found.stream().flatMap(node -> node.parents().stream()))
                .filter(sha -> !reached.contains(sha))
                .map(sha -> sha + "\n" + sha + "^@\n")
                .collect(Collectors.joining());
        return !ends.isEmpty()
                && repository.git().feed(ends, "rev-list", "--timestamp", "--no-walk", "--stdin").lines().stream()
                        .map(line -> line.split(" "))
                        .filter(fields -> !reached.contains(fields[1]))
                        .mapToLong(fields -> Long.parseUnsignedLong(fields[0]))
                        .anyMatch(time -> time < BEFORE_GIT || time >= since);
    }

    /** Those of some commits that are merges. */
    public Set<String> merges(List<String> commits) {
        return Set.copyOf(repository
                .git()
                .feed(String.join("\n", commits) + "\n", "rev-list", "--no-walk", "--merges", "--stdin")
                .lines());
    }

    /** The commits that a range such as {@code main..topic} names, oldest first. Empty if it is no range. */
    public Optional<List<String>> range(String range) {
        Git.Result result = repository.git().run("rev-list", "--reverse", "--end-of-options", range, "--");
        return result.succeeded() ? Optional.of(result.lines()) : Optional.empty();
    }

    /** The commits since a time that only a reflog still reaches: those that were amended, rebased or dropped. */
    public List<String> leftBehind(Instant since) {
        return repository
                .git()
                .require(
                        "rev-list",
                        "--reverse",
                        "--no-merges",
                        "--ignore-missing",
                        "--max-age=" + Math.max(0, since.getEpochSecond()),
                        "--reflog",
                        "--not",
                        "--branches",
                        "--remotes")
                .lines();
    }

    /** A commit, after those that it brought in if it is a merge. */
    public List<String> withMerged(String commit) {
        return range(commit + "^-").orElse(List.of(commit));
    }

    /** Reads the commits in the order given. One whose files a partial clone lacks is read without its lines. */
    public void patches(List<String> commits, Consumer<Patch> reader) {
        readExceptShallowRoots(commits, reader, new Reading(WITH_LINES, MAX_FILE_BYTES, Hashes::dense));
    }

    /** As {@link #patches}, but the lines keep their white space. */
    public void verbatim(List<String> commits, Consumer<Patch> reader) {
        readExceptShallowRoots(commits, reader, new Reading(WITH_LINES, MAX_FILE_BYTES, UnaryOperator.identity()));
    }

    /** As {@link #patches}, without the files that a commit only added. They are most of the lines of most large commits. */
    public void removals(List<String> commits, Consumer<Patch> reader) {
        List<String> options =
                Stream.concat(WITH_LINES.stream(), Stream.of("--diff-filter=a")).toList();
        readExceptShallowRoots(commits, reader, new Reading(options, MAX_FILE_BYTES, Hashes::dense));
    }

    private void readExceptShallowRoots(List<String> commits, Consumer<Patch> reader, Reading reading) {
        // The first commit of a shallow clone seems to add every file.
        Set<String> cutOff = new HistoryView(repository).cutOff();
        Consumer<Patch> whole = patch -> {
            if (!cutOff.contains(patch.sha())) {
                reader.accept(patch);
            }
        };
        read(commits, whole, reading);
    }

    /** As {@link #patches}, with the counts that {@code git log --numstat} gives by default. Context lines can change them. */
    public void counted(List<String> commits, Consumer<Patch> reader) {
        read(
                commits,
                reader,
                new Reading(List.of("--numstat", "--patch", "--find-renames"), GITS_LARGEST, Hashes::dense));
    }

    /** git fails at the first commit whose files it lacks. That one is read alone, without its lines, and the rest follow. */
    private void read(List<String> commits, Consumer<Patch> reader, Reading reading) {
        for (int done = 0; done < commits.size(); ) {
            done += diff(commits.subList(done, commits.size()), reader, reading);
            if (done < commits.size()) {
                List<String> suspect = List.of(commits.get(done++));
                if (diff(suspect, reader, reading) == 0) {
                    diff(
                            suspect,
                            patch -> reader.accept(patch.asPartial()),
                            new Reading(List.of("--no-renames"), reading.largest(), reading.form()));
                }
            }
        }
    }

    /** Returns how many of the commits were read to their end. */
    private int diff(List<String> commits, Consumer<Patch> reader, Reading reading) {
        List<String> arguments = new ArrayList<>(List.of(
                "-c",
                "core.quotePath=false",
                "-c",
                "core.bigFileThreshold=" + reading.largest(),
                "diff-tree",
                "--stdin",
                "-r",
                "--root",
                "--always",
                "--raw",
                "--encoding=UTF-8",
                PatchParser.FORMAT));
        arguments.addAll(reading.options());
        // A patch is passed on only once the next has begun, since git may fail in the middle of it.
        Deque<Patch> held = new ArrayDeque<>();
        AtomicInteger passed = new AtomicInteger();
        Git.Result result = repository.git().stream(
                String.join("\n", commits) + "\n",
                output -> {
                    PatchParser parser = new PatchParser(output, mostFiles, reading.form());
                    for (Patch patch = parser.next(); patch != null; patch = parser.next()) {
                        held.add(patch);
                        if (held.size() > 1) {
                            reader.accept(held.remove());
                            passed.set(commits.subList(passed.get(), commits.size())
                                            .indexOf(patch.sha())
                                    + passed.get());
                        }
                    }
                    return "";
                },
                arguments);
        if (result.succeeded()) {
            held.forEach(reader);
        }
        return result.succeeded() ? commits.size() : passed.get();
    }

    /** The paths that differ between two commits. Empty if git no longer has one of them. */
    public Optional<Set<String>> changedPaths(String from, String to) {
        Git.Result result =
                repository.git().run("diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to, "--");
        return result.succeeded() ? Optional.of(Set.copyOf(result.fields())) : Optional.empty();
    }

    /** By path, the ids of the files that a commit has directly in some folders. The root is the empty name. */
    public Map<String, String> filesIn(String commit, Collection<String> folders) {
        Map<String, String> files = new LinkedHashMap<>();
        for (String entry : repository
                .git()
                .with("--literal-pathspecs")
                .run(Stream.concat(
                                Stream.of("ls-tree", "--full-tree", "-z", commit, "--"),
                                folders.stream().map(folder -> "./" + folder))
                        .toArray(String[]::new))
                .fields()) {
            String[] fields = entry.split("[ \t]", 4);
            if (fields[1].equals("blob")) {
                files.put(fields[3], fields[2]);
            }
        }
        return files;
    }

    /** Reads those of the files that a commit has. */
    public void files(String commit, Collection<String> paths, BiConsumer<String, String> reader) {
        List<String> asked = paths.stream().filter(path -> !path.contains("\n")).toList();
        if (asked.isEmpty()) {
            return;
        }
        repository.git().stream(
                asked.stream().map(path -> commit + ":" + path + "\n").collect(Collectors.joining()),
                raw -> {
                    InputStream output = new BufferedInputStream(raw);
                    for (String path : asked) {
                        StringBuilder header = new StringBuilder();
                        for (int c = output.read(); c >= 0 && c != '\n'; c = output.read()) {
                            header.append((char) c);
                        }
                        if (header.toString().matches("[a-z]+ \\d+")) {
                            long size = Long.parseLong(header.substring(header.indexOf(" ") + 1));
                            boolean wanted = size <= MAX_FILE_BYTES && header.indexOf("blob") == 0;
                            if (wanted) {
                                reader.accept(path, new String(output.readNBytes((int) size), UTF_8));
                            }
                            output.skipNBytes(wanted ? 1 : size + 1);
                        }
                    }
                    return "";
                },
                List.of("cat-file", "--batch=%(objecttype) %(objectsize)"));
    }
}
