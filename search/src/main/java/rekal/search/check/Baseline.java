package rekal.search.check;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Repository;

/** The commit that a change starts from. Each question starts git, so its answer is kept. For one thread. */
public final class Baseline {
    private final Repository repository;
    private final @Nullable String commit;
    private final Map<String, Boolean> ancestors = new HashMap<>();
    private final Map<String, Boolean> words = new HashMap<>();

    /** {@code commit} is null before the first one. */
    public Baseline(Repository repository, @Nullable String commit) {
        this.repository = repository;
        this.commit = commit;
    }

    /** Whether a commit is this one or in its past. */
    public boolean includes(String other) {
        return commit != null
                && (other.equals(commit)
                        || ancestors.computeIfAbsent(
                                other,
                                _ -> repository
                                        .git()
                                        .run("merge-base", "--is-ancestor", other, commit)
                                        .succeeded()));
    }

    /** Whether its code has a word. Documents do not count, since they also tell what is not done. */
    boolean has(String word) {
        return commit != null
                && words.computeIfAbsent(
                        word,
                        _ -> repository
                                .git()
                                .run(
                                        "grep",
                                        "-qIiF",
                                        "-e",
                                        word,
                                        commit,
                                        "--",
                                        ":/",
                                        ":(top,exclude)*.md*",
                                        ":(top,exclude)*.rst",
                                        ":(top,exclude)*.adoc")
                                .succeeded());
    }
}
