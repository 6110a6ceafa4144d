package rekal.capture.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A commit's message, and its changes with their line numbers. A merge has no hunks. */
public record CommitDiff(String sha, String author, Instant time, String subject, String body, List<Hunk> hunks) {
    /** Of a larger diff, the rest is not read. */
    private static final int MOST_BYTES = 256 << 10;

    private static final int MOST_BYTES_OF_FILES = 4 << 20;

    private static final Pattern HUNK = Pattern.compile("@@ -(\\d+)(?:,(\\d+))? \\+(\\d+)(?:,(\\d+))? @@");

    /** Lines that replace others. The starts are line numbers, before and after. */
    public record Hunk(String oldPath, int oldStart, List<String> removed, String path, int start, List<String> added) {
        public boolean adds(String file, int line) {
            return path.equals(file) && line >= start && line < start + added.size();
        }
    }

    /** With the hunks of the file {@code first} before all others, or with none if that is null. Empty if git lacks the commit. */
    public static Optional<CommitDiff> of(Repository repository, String sha, @Nullable String first) {
        List<String> options = first == null ? List.of("--no-patch") : patchWith(List.of("--rotate-to=" + first));
        return read(repository, sha, options, MOST_BYTES)
                .or(() -> first == null ? Optional.empty() : of(repository, sha, null));
    }

    /** With the hunks of some files alone, of which much more is read. */
    public static Optional<CommitDiff> ofFiles(Repository repository, String sha, Collection<String> paths) {
        List<String> only = Stream.concat(Stream.of("--"), paths.stream().map(path -> ":(top,literal)" + path))
                .toList();
        return paths.isEmpty()
                ? of(repository, sha, null)
                : read(repository, sha, patchWith(only), MOST_BYTES_OF_FILES);
    }

    private static List<String> patchWith(List<String> more) {
        return Stream.concat(Stream.of("-r", "--root", "--patch", "--unified=0", "--find-renames"), more.stream())
                .toList();
    }

    private static Optional<CommitDiff> read(Repository repository, String sha, List<String> options, int mostBytes) {
        List<String> arguments = new ArrayList<>(List.of(
                "-c",
                "core.quotePath=false",
                "-c",
                "core.bigFileThreshold=" + History.MAX_FILE_BYTES,
                "diff-tree",
                "--always",
                "--encoding=UTF-8",
                "--format=%H%x00%aN%x00%at%x00%s%x00%b%x00",
                sha));
        arguments.addAll(options);
        String[] fields = repository.git().stream(
                        "", output -> new String(output.readNBytes(mostBytes), UTF_8), arguments)
                .output()
                .split("\0", 6);
        if (fields.length < 6) {
            return Optional.empty();
        }
        return Optional.of(new CommitDiff(
                fields[0],
                fields[1],
                Instant.ofEpochSecond(fields[2].matches("\\d{1,15}") ? Long.parseLong(fields[2]) : 0),
                fields[3],
                fields[4].strip(),
                hunks(fields[5])));
    }

    /** With a change made to its message. */
    public CommitDiff rewritten(UnaryOperator<String> change) {
        return new CommitDiff(sha, author, time, change.apply(subject), change.apply(body), hunks);
    }

    static List<Hunk> hunks(String diff) {
        List<Hunk> hunks = new ArrayList<>();
        Deque<String> lines = Stream.of(diff.split("\n"))
                .filter(line -> !line.startsWith("\\"))
                .collect(Collectors.toCollection(ArrayDeque::new));
        String oldPath = "";
        String path = "";
        while (!lines.isEmpty()) {
            String line = lines.remove();
            Matcher hunk = HUNK.matcher(line);
            if (line.startsWith("--- ")) {
                oldPath = pathIn(line);
            } else if (line.startsWith("+++ ")) {
                path = pathIn(line);
            } else if (hunk.lookingAt()) {
                hunks.add(new Hunk(
                        oldPath,
                        Integer.parseInt(hunk.group(1)),
                        take(lines, hunk.group(2)),
                        path,
                        Integer.parseInt(hunk.group(3)),
                        take(lines, hunk.group(4))));
            }
        }
        return hunks;
    }

    static String pathIn(String header) {
        return Git.unquote(header.substring(4).replace("\t", "")).replaceFirst("^[ab]/", "");
    }

    private static List<String> take(Deque<String> lines, @Nullable String count) {
        List<String> taken = new ArrayList<>();
        for (int left = count == null ? 1 : Integer.parseInt(count); left > 0 && !lines.isEmpty(); left--) {
            taken.add(lines.remove().substring(1));
        }
        return taken;
    }
}
