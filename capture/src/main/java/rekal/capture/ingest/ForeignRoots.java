package rekal.capture.ingest;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Where the repository lay on the machine that wrote a transcript. An agent may be launched below or above the root, so the root is
 * the folder under which most of the transcript's paths are the repository's files.
 */
final class ForeignRoots {
    /** Each ends with a slash. */
    private final List<String> roots = new ArrayList<>();

    /** By folder, how many paths are the repository's files if it is the root. */
    private final Map<String, Integer> votes = new TreeMap<>();

    /**
     * Finds the roots.
     *
     * @param launches the folders that the session was started in and moved to, in order
     * @param paths those of its tool calls, each once
     * @param isFile whether the repository has a file at a path from its root
     */
    ForeignRoots(List<String> launches, Collection<String> paths, Predicate<String> isFile) {
        for (String path : paths) {
            for (int slash = path.startsWith("/") ? 0 : -1; slash >= 0; slash = path.indexOf('/', slash + 1)) {
                if (isFile.test(path.substring(slash + 1))) {
                    votes.merge(path.substring(0, slash + 1), 1, Integer::sum);
                }
            }
        }
        List<String> folders = launches.stream()
                .filter(folder -> folder.startsWith("/"))
                .map(folder -> folder.endsWith("/") ? folder : folder + "/")
                .toList();
        folders.forEach(folder -> above(folder).or(() -> below(folder)).ifPresent(roots::add));
        if (roots.isEmpty()) {
            folders.stream().findFirst().or(() -> below("/")).ifPresent(roots::add);
        }
    }

    private Optional<String> above(String folder) {
        return best(folder::startsWith, Comparator.comparingInt(String::length));
    }

    private Optional<String> below(String folder) {
        return best(root -> root.startsWith(folder), Comparator.comparingInt(root -> -root.length()));
    }

    private Optional<String> best(Predicate<String> possible, Comparator<String> nearest) {
        return votes.keySet().stream()
                .filter(possible)
                .max(Comparator.<String>comparingInt(root -> votes.getOrDefault(root, 0))
                        .thenComparing(nearest));
    }

    /** A path from the root, if it lay in the repository. It is empty for the root itself. */
    Optional<String> within(String path) {
        return roots.stream()
                .filter((path + "/")::startsWith)
                .max(Comparator.comparingInt(String::length))
                .map(root -> path.substring(Math.min(path.length(), root.length())));
    }
}
