package rekal.search.check;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import rekal.index.link.Attribution;
import rekal.index.link.EditCatalog;
import rekal.index.link.LinkedCommit;
import rekal.index.link.Links;

/** Tells where a family's work was committed, since two branches may have the same line for different reasons. For one thread. */
final class Landings {
    enum Landing {
        IN_THE_BASELINE,
        UNCOMMITTED,
        ON_ANOTHER_BRANCH
    }

    private final Links links;
    private final Baseline baseline;
    private final Map<Integer, List<LinkedCommit>> commits = new HashMap<>();

    Landings(Links links, Baseline baseline) {
        this.links = links;
        this.baseline = baseline;
    }

    Landing of(EditCatalog.Authored written) {
        return of(
                written.member().family(),
                commit ->
                        commit.files().contains(written.edit().path()) && Attribution.precedes(written.edit(), commit));
    }

    /** That of all its work on a file. */
    Landing of(int family, String path) {
        return of(family, commit -> commit.files().contains(path));
    }

    private Landing of(int family, Predicate<LinkedCommit> hasTheWork) {
        List<String> made = commits.computeIfAbsent(family, links::commitsOf).stream()
                .filter(hasTheWork)
                .map(LinkedCommit::sha)
                .toList();
        if (made.isEmpty()) {
            return Landing.UNCOMMITTED;
        }
        return made.stream().anyMatch(baseline::includes) ? Landing.IN_THE_BASELINE : Landing.ON_ANOTHER_BRANCH;
    }
}
