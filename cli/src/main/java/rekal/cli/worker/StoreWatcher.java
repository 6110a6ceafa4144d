package rekal.cli.worker;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;
import static java.nio.file.StandardWatchEventKinds.OVERFLOW;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.nio.file.Watchable;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import rekal.capture.store.Store;

/**
 * Hears the files that hooks and commands leave for the worker.
 *
 * <p>On macOS the JDK lists each folder every two seconds, and compares names and times. A file that was replaced, or taken and left again,
 * between two listings has only been modified. One that came and went shows only in the time of its folder. So modifications count too.
 */
record StoreWatcher(WatchService events, Store store) {
    enum Change {
        /** There may be new turns, which want their links, vectors and notes. */
        TURNS,
        SHARE_REQUEST,
        /** Anything else after which the worker should look at the queue, and at whether it is still wanted. */
        OTHER
    }

    void watch(Watchable folder) throws IOException {
        folder.register(events, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY);
    }

    /** Empty if nothing happened in that time. */
    Set<Change> await(Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        Set<Change> changes = EnumSet.noneOf(Change.class);
        while (changes.isEmpty()) {
            WatchKey key = events.poll(Math.max(0, deadline - System.nanoTime()), TimeUnit.NANOSECONDS);
            if (key == null) {
                break;
            }
            key.pollEvents().forEach(event -> changes.addAll(meaningOf(key.watchable(), event)));
            if (!key.reset()) {
                // The folder is gone.
                changes.add(Change.OTHER);
            }
        }
        return changes;
    }

    private Set<Change> meaningOf(Watchable folder, WatchEvent<?> event) {
        if (event.kind().equals(OVERFLOW)) {
            return EnumSet.allOf(Change.class);
        }
        // An entry may also have been drained by a search, whose turns still want their vectors.
        if (folder.equals(store.queue())) {
            return Set.of(Change.TURNS);
        }
        if (!folder.equals(store.folder())) {
            return Set.of(Change.OTHER);
        }
        String name = String.valueOf(event.context());
        Path file = store.folder().resolve(name);
        if (file.equals(store.workerNudge()) || file.equals(store.queue())) {
            return Set.of(Change.TURNS);
        }
        if (name.startsWith(Store.SHARE_REQUEST)) {
            return Set.of(Change.SHARE_REQUEST);
        }
        // The worker must not wake itself by writing the ledger or its log.
        boolean ownWrite = event.kind().equals(ENTRY_MODIFY) && !file.equals(store.captureRequest());
        return ownWrite ? Set.of() : Set.of(Change.OTHER);
    }
}
