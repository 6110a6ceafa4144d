package rekal.engine.setup;

import java.nio.file.Files;
import java.util.function.Supplier;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;

/** Orders all who change hooks, agents' settings or {@code info/exclude}: a worker repairs them while {@code init} or {@code clean} may run. */
public final class SetupLock {
    private SetupLock() {}

    public static <T> T call(Store store, Supplier<T> change) {
        if (!Files.isDirectory(store.folder())) {
            return change.get();
        }
        try (FileMutex.Held _ = store.lock(Store.Lock.SETUP).exclusive()) {
            return change.get();
        }
    }

    public static void run(Store store, Runnable change) {
        call(store, () -> {
            change.run();
            return true;
        });
    }
}
