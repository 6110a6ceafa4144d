package rekal.capture.git;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Arrays;
import java.util.List;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.text.Shell;

/**
 * A line of a file in the work tree, and the commit that last changed more than its white space.
 *
 * @param commit null for a line that is not committed yet
 * @param path what the file was called in that commit
 */
@API(status = INTERNAL)
public record Blame(int number, String text, @Nullable String commit, String path) {
    /** Blames the lines from {@code first} to {@code last} of a file whose lines are given. */
    public static List<Blame> of(Repository repository, String path, List<String> lines, int first, int last) {
        Git root = new Git(repository.environment().in(requireNonNull(repository.workTree())));
        Git.Result result = root.run(
                "-c",
                "core.quotePath=false",
                "blame",
                "-w",
                "--incremental",
                "--no-textconv",
                "--no-ignore-revs-file",
                "-L",
                first + "," + last,
                "--",
                path);
        if (!result.succeeded()
                && !result.errors().contains("no such path")
                && repository.headCommit().isPresent()) {
            throw repository.cannot(
                    "blame " + path,
                    result,
                    "git -C " + Shell.quoted(repository.root().toString()) + " blame -w -- " + Shell.quoted(path)
                            + " >/dev/null");
        }
        Blame[] blamed = new Blame[last - first + 1];
        Arrays.setAll(blamed, at -> new Blame(first + at, lines.get(first + at - 1), null, path));
        List<String> group = List.of();
        for (String line : result.lines()) {
            if (group.isEmpty()) {
                group = List.of(line.split(" "));
            } else if (line.startsWith("filename ")) {
                int from = Integer.parseInt(group.get(2));
                String commit = group.getFirst().matches("0+") ? null : group.getFirst();
                for (int number = from; number < from + Integer.parseInt(group.get(3)) && number <= last; number++) {
                    blamed[number - first] = new Blame(
                            number, lines.get(number - 1), commit, Git.unquote(line.substring("filename ".length())));
                }
                group = List.of();
            }
        }
        return List.of(blamed);
    }
}
