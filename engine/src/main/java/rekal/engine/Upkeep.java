package rekal.engine;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.store.Store;
import rekal.engine.agents.Registrar;
import rekal.engine.setup.Hooks;

/** Repairs what {@code init} set up, after an upgrade or another tool's changes. Each method returns the problem, if it could not. */
final class Upkeep {
    private Upkeep() {}

    static Optional<String> atWorkerStart(Repository repository) {
        return repair(repository, true);
    }

    /** A hook that is gone is left for {@code status} to name. */
    static Optional<String> beforeStatus(Repository repository) {
        return repair(repository, false);
    }

    private static Optional<String> repair(Repository repository, boolean reinstall) {
        Store store = Store.of(repository);
        if (!store.isWritable() || !Files.exists(store.hookScript())) {
            return Optional.empty();
        }
        try {
            List<Path> roots =
                    repository.workTrees().stream().filter(Files::isDirectory).toList();
            // A relative core.hooksPath names another folder in each worktree.
            for (Repository view : roots.isEmpty()
                    ? List.of(repository)
                    : roots.stream().map(repository::in).toList()) {
                new Hooks(view).repair(reinstall);
            }
            new Registrar(repository).repair();
            return Optional.empty();
        } catch (RekalException failure) {
            return Optional.of(
                    "the hooks and the agents' settings were not checked: " + RekalException.reason(failure));
        }
    }
}
