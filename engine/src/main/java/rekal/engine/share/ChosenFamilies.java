package rekal.engine.share;

import java.util.List;
import java.util.Set;
import rekal.capture.git.Repository;

/**
 * The families that are to be shared, each with those of its commits that count as pushed.
 *
 * @param byName whether the user has named them, so that their talk need not bear on those commits
 * @param onlyNotes whether their talk stays at home
 */
record ChosenFamilies(CommitStories stories, List<CommitStories.Family> families, boolean byName, boolean onlyNotes) {
    /** Those of the sessions with some ids, or all if none is named. */
    static ChosenFamilies among(
            CommitStories stories, List<CommitStories.Family> families, Set<String> named, boolean onlyNotes) {
        return new ChosenFamilies(
                stories,
                families.stream()
                        .filter(family ->
                                named.isEmpty() || named.contains(family.root().id()))
                        .toList(),
                !named.isEmpty(),
                onlyNotes);
    }

    /** Whether the user hopes to share some of a session: one that is named, or any if none is. */
    boolean concerns(String session) {
        return !byName || families.stream().anyMatch(family -> family.ids().contains(session));
    }

    SharedCommits commits(Repository repository) {
        return new SharedCommits(repository, stories, families);
    }
}
