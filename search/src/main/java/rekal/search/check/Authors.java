package rekal.search.check;

import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;

/**
 * The families that made a change.
 *
 * @param paths by family, the files that it changed
 * @param until when the change was complete, in epoch milliseconds. What was said later is not its past
 */
public record Authors(Map<Integer, Set<String>> paths, long until) {
    /** For a change that is being made now, all of it by these families. */
    public static Authors of(Set<Integer> families, Set<String> paths) {
        return new Authors(families.stream().collect(Collectors.toMap(family -> family, _ -> paths)), Long.MAX_VALUE);
    }

    boolean changed(int family, String path) {
        return paths.getOrDefault(family, Set.of()).contains(path);
    }

    /** Whether one of those who changed a file also made an earlier commit. */
    boolean made(String commit, Links links, String path) {
        LinkedCommit linked = links.commits().get(commit);
        return linked != null && linked.links().stream().anyMatch(link -> changed(link.family(), path));
    }

    boolean include(int family) {
        return paths.containsKey(family);
    }

    boolean follow(@Nullable Instant time) {
        return time == null || time.toEpochMilli() <= until;
    }
}
