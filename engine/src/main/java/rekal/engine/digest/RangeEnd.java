package rekal.engine.digest;

import rekal.capture.git.Repository;

/**
 * The last commit of a range.
 *
 * @param isBehindHead whether HEAD has it, and more
 */
record RangeEnd(String commit, boolean isHead, boolean isBehindHead) {
    static RangeEnd of(Repository repository, String commit) {
        boolean isHead = repository.headCommit().filter(commit::equals).isPresent();
        return new RangeEnd(
                commit, isHead, !isHead && repository.git().works("", "merge-base", "--is-ancestor", commit, "HEAD"));
    }
}
