package rekal.capture.git;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The local and remote branches that hold the project's own history. Other tools keep their records, or a built site, on
 * branches that share no commit with it.
 *
 * @param tips what the project's branches and HEAD point to
 * @param unrelated the full names of the other branches. They are remembered, since it takes a long walk to tell one
 */
public record ProjectBranches(Set<String> tips, Set<String> unrelated) {
    public static final ProjectBranches NONE = new ProjectBranches(Set.of(), Set.of());

    /** Its last field is empty unless the branch is checked out, or is a remote's HEAD. */
    private static final String FORMAT =
            "--format=%(objectname) %(refname) %(symref)%(if)%(worktreepath)%(then)*%(end)";

    /** The branches as they are now. Only the commits that are new since these are walked. */
    public ProjectBranches updated(Repository repository) {
        Map<String, String> others = new HashMap<>();
        Set<String> own = new HashSet<>();
        repository.headCommit().ifPresent(own::add);
        Set<String> apart = new HashSet<>(unrelated);
        for (String line : repository
                .git()
                .require("for-each-ref", FORMAT, "refs/heads", "refs/remotes")
                .lines()) {
            String[] fields = line.split(" ", 3);
            if (fields[2].isEmpty()) {
                others.put(fields[1], fields[0]);
            } else {
                own.add(fields[0]);
                if (unrelated.contains(fields[1])) {
                    // They were told from a HEAD that was itself on such a branch.
                    apart.clear();
                }
            }
        }
        apart.retainAll(others.keySet());
        others.keySet().removeAll(apart);
        Set<String> orphans = own.isEmpty() ? Set.of() : orphans(repository, Set.copyOf(others.values()), own);
        others.forEach((name, tip) -> {
            if (orphans.contains(tip)) {
                apart.add(name);
            } else {
                own.add(tip);
            }
        });
        return new ProjectBranches(own, apart);
    }

    /** The commits behind some tips that descend from none of the project's. */
    private Set<String> orphans(Repository repository, Set<String> from, Set<String> own) {
        Set<String> known = new HashSet<>(own);
        known.addAll(tips);
        Set<String> orphans = new HashSet<>();
        for (History.Node node : new History(repository).walk(from, known, 0).orElse(List.of())) {
            if (orphans.containsAll(node.parents())) {
                orphans.add(node.sha());
            }
        }
        return orphans;
    }
}
