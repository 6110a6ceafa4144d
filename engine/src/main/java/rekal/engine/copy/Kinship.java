package rekal.engine.copy;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import rekal.capture.git.Repository;
import rekal.capture.store.Store;

/** What a copy's repository is to another. */
public enum Kinship {
    /** A remote's address and the first commit both match. */
    SAME,
    /** Only one of the two does, as with a fork, a template, or a repository that has no remote. */
    RELATED,
    UNRELATED;

    public static Kinship of(CopyFolder copy, Repository repository) {
        CopyFolder.About about = copy.about();
        Lineage lineage = about.lineage();
        boolean address = lineage.sharesAddressWith(Lineage.of(repository, Set.of()));
        // A shallow clone lacks the first commit, but whoever has a later one has the same history.
        List<String> commits = Stream.concat(
                        lineage.roots().stream(), Stream.of(copy.position().head()))
                .filter(commit -> commit.matches("\\p{XDigit}{40,64}"))
                .toList();
        boolean history = !repository.resolve(commits).isEmpty();
        if (address && history) {
            return SAME;
        }
        boolean onlyItsPlaceIsKnown =
                lineage.equals(Lineage.UNKNOWN) && Store.of(repository).folder().equals(about.store());
        return address || history || onlyItsPlaceIsKnown ? RELATED : UNRELATED;
    }

    /** Whether a repository that has taken a copy's rows takes its place too. A fork does not: the original may be cloned again. */
    public static boolean succeeds(Repository repository, CopyFolder copy) {
        return copy.about().lineage().isSucceededBy(Lineage.of(repository, Set.of()));
    }
}
