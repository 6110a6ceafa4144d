package rekal.capture.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import rekal.capture.AsyncTask;
import rekal.capture.Limit;
import rekal.capture.RekalException;

/** Reads what differs from a commit, with the whole text of each changed file. Binary and very large files are left out. */
public record DiffReader(Repository repository) {
    /** With so many lines of context, a patch holds both versions of a file. */
    private static final String WHOLE_FILES = "--unified=" + History.MAX_FILE_BYTES;

    private static final String ABSENT = "/dev/null";

    public List<ChangedFile> toCommit(String base, String commit) {
        return read("diff-tree", "-r", base, commit);
    }

    public List<ChangedFile> toStaged(String base) {
        return read("diff-index", "--cached", base);
    }

    /** With those of the files that are neither tracked nor ignored whose paths are {@code wanted}. */
    public List<ChangedFile> toWorkTree(String base, Predicate<String> wanted) {
        AsyncTask<List<ChangedFile>> untracked = AsyncTask.start(() -> untracked(wanted));
        return Stream.concat(read("diff-index", base).stream(), untracked.result().stream())
                .toList();
    }

    /** What to compare with where there is no earlier commit. */
    public String emptyTree() {
        return git().feed("", "hash-object", "-t", "tree", "--stdin").output().strip();
    }

    private Git git() {
        return (repository.workTree() == null ? repository : repository.in(repository.root())).git();
    }

    private List<ChangedFile> untracked(Predicate<String> wanted) {
        List<ChangedFile> files = new ArrayList<>();
        long bytes = 0;
        for (String path : git().require("ls-files", "-z", "--others", "--exclude-standard")
                .fields()) {
            Path file = repository.root().resolve(path);
            long size = file.toFile().length();
            if (wanted.test(path)
                    && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                    && Files.isReadable(file)
                    && size <= History.MAX_FILE_BYTES) {
                String text = textOf(file);
                if (text.indexOf('\0') < 0) {
                    bytes += size;
                    Limit.DIFF.check(bytes);
                    files.add(ChangedFile.between(path, "", text));
                }
            }
        }
        return files;
    }

    private static String textOf(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException cause) {
            throw RekalException.cannot("read " + file, cause);
        }
    }

    private List<ChangedFile> read(String command, String... operands) {
        List<String> arguments = new ArrayList<>(List.of(
                "-c",
                "core.quotePath=false",
                "-c",
                "core.bigFileThreshold=" + History.MAX_FILE_BYTES,
                "-c",
                "diff.suppressBlankEmpty=false",
                command,
                "--patch",
                WHOLE_FILES,
                "--find-renames",
                "--ignore-submodules"));
        arguments.addAll(List.of(operands));
        arguments.add("--");
        Git.Result result = git().stream(
                "", output -> new String(output.readNBytes((int) Limit.DIFF.most() + 1), UTF_8), arguments);
        // git is cut off at the limit, and then fails.
        Limit.DIFF.check(result.output().getBytes(UTF_8).length);
        if (!result.succeeded()) {
            throw repository.cannot("compare the files", result, "git diff " + String.join(" ", operands));
        }
        return Stream.of(result.output().split("(?:^|\n)diff --git "))
                .flatMap(patch -> parse(patch).stream())
                .toList();
    }

    /** Empty if no line has changed. */
    private static Optional<ChangedFile> parse(String patch) {
        String oldPath = ABSENT;
        String path = ABSENT;
        List<String> before = new ArrayList<>();
        List<String> after = new ArrayList<>();
        List<ChangedFile.Hunk> hunks = new ArrayList<>();
        boolean inHeader = true;
        for (String line : patch.split("\r?\n")) {
            if (!inHeader) {
                take(line, before, after, hunks);
            } else if (line.startsWith("--- ")) {
                oldPath = CommitDiff.pathIn(line);
            } else if (line.startsWith("+++ ")) {
                path = CommitDiff.pathIn(line);
            } else {
                inHeader = !line.startsWith("@@");
            }
        }
        return hunks.isEmpty()
                ? Optional.empty()
                : Optional.of(new ChangedFile(
                        oldPath.equals(ABSENT) ? path : oldPath,
                        path.equals(ABSENT) ? oldPath : path,
                        before,
                        after,
                        hunks));
    }

    private static void take(String line, List<String> before, List<String> after, List<ChangedFile.Hunk> hunks) {
        int oldStart = before.size();
        int start = after.size();
        if (line.startsWith(" ") || line.startsWith("-")) {
            before.add(line.substring(1));
        }
        if (line.startsWith(" ") || line.startsWith("+")) {
            after.add(line.substring(1));
        }
        if (line.startsWith("-") || line.startsWith("+")) {
            if (!hunks.isEmpty() && hunks.getLast().oldEnd() == oldStart) {
                ChangedFile.Hunk open = hunks.removeLast();
                oldStart = open.oldStart();
                start = open.start();
            }
            hunks.add(new ChangedFile.Hunk(oldStart, before.size(), start, after.size()));
        }
    }
}
