package rekal.cli.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import rekal.capture.git.Repository;
import rekal.capture.store.Store;

/** Finds the socket of the worker for a folder as the launcher does, without starting git. */
public final class WorkerSocket {
    private WorkerSocket() {}

    /** Empty if there is none, or if it is another user's, who must not see a command's variables. */
    static Optional<Path> around(Path folder) {
        return storeAround(folder).map(Store::new).flatMap(WorkerSocket::ownSocket);
    }

    /** The real path of the store of the repository around a folder. */
    public static Optional<Path> storeAround(Path folder) {
        Optional<Store> store = Repository.rootAround(folder).map(root -> Store.in(Repository.commonDirOf(root)));
        try {
            return store.isEmpty()
                    ? Optional.empty()
                    : Optional.of(store.get().folder().toRealPath());
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    private static Optional<Path> ownSocket(Store store) {
        try {
            Path socket = store.workerSocket().toRealPath();
            String user = ProcessHandle.current().info().user().orElse("");
            return Files.getOwner(socket).getName().equals(user) ? Optional.of(socket) : Optional.empty();
        } catch (IOException _) {
            return Optional.empty();
        }
    }
}
