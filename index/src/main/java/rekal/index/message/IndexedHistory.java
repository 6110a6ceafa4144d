package rekal.index.message;

import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import rekal.capture.git.ProjectBranches;

/**
 * The part of the history that an index has: all that the branches reach, but for a backlog. It is kept in Lucene's commit.
 *
 * @param rules stands for all that shaped the stored messages. An index that was made under other rules is not used
 * @param backlog the commits at which reading goes on: every tip, and every parent of an indexed commit, that is not indexed
 */
record IndexedHistory(String rules, ProjectBranches branches, Set<String> backlog) {
    static IndexedHistory none(String rules) {
        return new IndexedHistory(rules, ProjectBranches.NONE, Set.of());
    }

    static IndexedHistory of(Map<String, String> data) {
        return new IndexedHistory(
                data.getOrDefault("rules", ""),
                new ProjectBranches(linesOf(data, "tips"), linesOf(data, "unrelated")),
                linesOf(data, "backlog"));
    }

    private static Set<String> linesOf(Map<String, String> data, String key) {
        return data.getOrDefault(key, "").lines().collect(Collectors.toSet());
    }

    Map<String, String> data() {
        return Map.of(
                "rules", rules,
                "tips", String.join("\n", branches.tips()),
                "unrelated", String.join("\n", branches.unrelated()),
                "backlog", String.join("\n", backlog));
    }
}
