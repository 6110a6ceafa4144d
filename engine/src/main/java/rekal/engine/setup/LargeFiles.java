package rekal.engine.setup;

import java.util.List;
import java.util.Optional;
import rekal.capture.git.Repository;
import rekal.capture.store.SafeFiles;

/** Makes up for release 0.1, whose {@code pre-push} hook kept Git LFS from installing its own, and so from sending files. */
public final class LargeFiles {
    /** Only the remote knows which files it lacks, and rekal asks it nothing. So the user says when it has them all. */
    private static final String UNSENT = "rekal.lfs-unsent";

    private LargeFiles() {}

    private static boolean areUsed(Repository repository) {
        return SafeFiles.list(repository.commonDir().resolve("lfs/objects")).stream()
                .anyMatch(folder -> folder.getFileName().toString().matches("\\p{XDigit}{2}"));
    }

    static void noteUnsent(Repository repository) {
        if (areUsed(repository)) {
            repository.git().require("config", "--local", UNSENT, "true");
        }
    }

    /** LFS would do so when it next filters a file, but a push may come first. It overwrites no hook, and fails if it is not installed. */
    static void installHooks(Repository repository) {
        if (areUsed(repository)) {
            repository.git().run("lfs", "update");
        }
    }

    public static Optional<String> problem(Repository repository) {
        if (!repository.git().run("config", "--local", UNSENT).succeeded()) {
            return Optional.empty();
        }
        List<String> remotes = repository.git().run("remote").lines();
        return Optional.of("an earlier rekal kept Git LFS from installing its hooks, so your pushes may have left large"
                + " files behind. Send them with 'git lfs push --all "
                + (remotes.size() == 1 ? remotes.getFirst() : "REMOTE")
                + "', then run 'git config --unset " + UNSENT + "'.");
    }
}
