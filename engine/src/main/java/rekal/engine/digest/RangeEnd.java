package rekal.engine.digest;

import java.util.Set;
import rekal.capture.git.Repository;
import rekal.search.standing.Standing;

/**
 * The last commit of a range.
 *
 * @param isBehindHead whether HEAD has it, and more
 * @param withheld later commits whose subjects must not be shown
 */
record RangeEnd(String commit, boolean isHead, boolean isBehindHead, Set<String> withheld) {
    /** A digest that is to be {@code passedOn} withholds the later commits that no remote has. */
    static RangeEnd of(Repository repository, String commit, boolean passedOn) {
        boolean isHead = repository.headCommit().filter(commit::equals).isPresent();
        boolean behind = !isHead && repository.git().works("", "merge-base", "--is-ancestor", commit, "HEAD");
        Set<String> withheld = behind && passedOn
                ? Set.copyOf(repository
                        .git()
                        .require("rev-list", "HEAD", "--not", commit, "--remotes", "--")
                        .lines())
                : Set.of();
        return new RangeEnd(commit, isHead, behind, withheld);
    }

    Standing shown(Standing standing) {
        return standing.commit() != null && withheld.contains(standing.commit())
                ? new Standing(standing.state(), standing.commit(), null)
                : standing;
    }
}
