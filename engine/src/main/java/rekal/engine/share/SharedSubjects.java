package rekal.engine.share;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.search.standing.Standing;

/** Keeps the subjects of unpushed commits out of a text about some commits that is to be passed on. For one request. */
public final class SharedSubjects {
    private final Repository repository;
    private final Set<String> own;
    private final Map<String, Boolean> pushed = new ConcurrentHashMap<>();

    /** The text is about the commits {@code own}, so it may name them. */
    public SharedSubjects(Repository repository, Collection<String> own) {
        this.repository = repository;
        this.own = Set.copyOf(own);
    }

    public Standing shown(Standing standing) {
        String commit = standing.commit();
        return commit == null || own.contains(commit) || pushed.computeIfAbsent(commit, this::isPushed)
                ? standing
                : standing.withSubject(null);
    }

    private boolean isPushed(String commit) {
        Git.Result unpushed = repository.git().run("rev-list", "--max-count=1", commit, "--not", "--remotes", "--");
        return unpushed.succeeded() && unpushed.output().isBlank();
    }
}
