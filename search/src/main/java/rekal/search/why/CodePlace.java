package rekal.search.why;

import java.util.List;
import java.util.Set;
import rekal.capture.git.Blame;

/**
 * Where some code stands in one version of its file.
 *
 * @param otherPaths those that it had before, or was written to
 * @param first counted from 1, as is {@code last}
 * @param blames of these lines; none if git was not asked
 * @param earlier whether the code in question has been changed since
 */
public record CodePlace(
        String path,
        Set<String> otherPaths,
        List<String> file,
        int first,
        int last,
        List<Blame> blames,
        boolean earlier) {
    /** For lines that are known without the rest of their file. */
    public static CodePlace ofFragment(String path, List<String> lines) {
        return new CodePlace(path, Set.of(), lines, 1, lines.size(), List.of(), false);
    }
}
