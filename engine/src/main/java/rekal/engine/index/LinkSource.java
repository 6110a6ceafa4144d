package rekal.engine.index;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Collection;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.Progress;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.index.link.Linker;
import rekal.search.Provenance;

/**
 * Where one caller gets links.
 *
 * @param meanwhile takes the note that a long history is still being linked; null for a caller that waits for all of it
 */
@API(status = INTERNAL)
public record LinkSource(
        Repository repository, StoreCaches caches, @Nullable Consumer<String> meanwhile) {
    /** Links that are current with the index, or else those that there are so far. */
    public Provenance current(Progress progress) {
        if (meanwhile == null) {
            return caches.provenance(repository, progress);
        }
        Freshness.awaitIndex(repository, progress);
        return caches.links().soon(repository, progress);
    }

    /** If some links are not complete, says so, and adds those of the commits in question. */
    public Provenance covering(Provenance found, Supplier<Collection<String>> commits) {
        if (meanwhile == null || found.links().isComplete()) {
            return found;
        }
        meanwhile.accept(
                "commits are still being linked, so this answer may be incomplete. 'rekal log' waits for them.");
        History history = new History(repository);
        return new Provenance(
                repository,
                Linker.including(
                        history, caches.links().catalog(repository), found.links(), history.inOrder(commits.get())),
                found.counter());
    }
}
