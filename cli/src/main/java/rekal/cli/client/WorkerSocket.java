package rekal.cli.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.store.Store;

/** Finds the socket of the worker for a folder as the launcher does, without starting git. */
final class WorkerSocket {
    private WorkerSocket() {}

    /** Empty if there is none, or if it is another user's, who must not see a command's variables. */
    static Optional<Path> around(Path folder) {
        Path root = folder;
        while (root != null && !Files.exists(root.resolve(".git"))) {
            root = root.getParent();
        }
        if (root == null) {
            return Optional.empty();
        }
        Path gitDir = Repository.gitDirOf(root);
        Path commonDir = Git.linesOf(gitDir.resolve("commondir")).stream()
                .findFirst()
                .map(gitDir::resolve)
                .orElse(gitDir);
        try {
            Path socket = Store.in(commonDir).workerSocket().toRealPath();
            String user = ProcessHandle.current().info().user().orElse("");
            return Files.getOwner(socket).getName().equals(user) ? Optional.of(socket) : Optional.empty();
        } catch (IOException _) {
            return Optional.empty();
        }
    }
}
