package rekal.capture.git;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.capture.text.Shell;

/**
 * A line of a file, and the commit that last changed more than its white space.
 *
 * @param commit null for a line that is not committed yet
 * @param path what the file was called in that commit
 * @param numberThen the number that the line had in that commit
 */
public record Blame(int number, String text, @Nullable String commit, String path, int numberThen) {
    /**
     * Blames the lines from {@code first} to {@code last} of a file whose lines are given, at a commit or else in the work tree. If the
     * repository keeps git's answers, git blames the whole file once, and takes the lines as given even if they are not saved.
     */
    public static List<Blame> of(
            Repository repository, @Nullable String at, String path, List<String> lines, int first, int last) {
        boolean kept = repository.memory() != null;
        List<String> arguments =
                new ArrayList<>(List.of("blame", "-w", "--incremental", "--no-textconv", "--no-ignore-revs-file"));
        if (!kept) {
            arguments.addAll(List.of("-L", first + "," + last));
        }
        if (at != null || kept) {
            arguments.add(requireNonNullElse(at, "--contents=-"));
        }
        arguments.addAll(List.of("--", path));
        Git.Result result = repository
                .in(repository.root())
                .git()
                .with("-c", "core.quotePath=false")
                .feed(kept && at == null ? String.join("\n", lines) + "\n" : "", arguments.toArray(String[]::new));
        if (!result.succeeded()
                && !result.errors().contains("no such path")
                && repository.headCommit().isPresent()) {
            throw repository.cannot(
                    "blame " + path,
                    result,
                    "git -C " + Shell.quoted(repository.root().toString()) + " blame -w -- " + Shell.quoted(path)
                            + " >/dev/null");
        }
        return parse(result.lines(), path, lines, first, last);
    }

    /** Each group in git's incremental output starts with "commit, line then, line now, count", and ends with a file name. */
    private static List<Blame> parse(List<String> output, String path, List<String> lines, int first, int last) {
        Blame[] blamed = new Blame[last - first + 1];
        Arrays.setAll(
                blamed, place -> new Blame(first + place, lines.get(first + place - 1), null, path, first + place));
        List<String> group = List.of();
        for (String line : output) {
            if (group.isEmpty()) {
                group = List.of(line.split(" "));
            } else if (line.startsWith("filename ")) {
                int from = Integer.parseInt(group.get(2));
                String commit = group.getFirst().matches("0+") ? null : group.getFirst();
                String then = Git.unquote(line.substring("filename ".length()));
                int end = Math.min(last + 1, from + Integer.parseInt(group.get(3)));
                int shift = Integer.parseInt(group.get(1)) - from;
                for (int number = Math.max(first, from); number < end; number++) {
                    blamed[number - first] = new Blame(number, lines.get(number - 1), commit, then, number + shift);
                }
                group = List.of();
            }
        }
        return List.of(blamed);
    }
}
