package rekal.cli.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchService;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.cli.worker.StoreWatcher.Change;

class StoreWatcherTest {
    @TempDir
    Path directory;

    private Store store;
    private Path launcher;

    @BeforeEach
    void makeFolders() throws IOException {
        store = new Store(directory.resolve("rekal"));
        Files.createDirectories(store.queue());
        launcher = Files.createDirectory(directory.resolve("bin")).resolve("rekal");
    }

    /** Watches by polling, with some files that the last listing saw. */
    private StoreWatcher pollingWith(Path... files) throws IOException {
        for (Path file : files) {
            Files.writeString(file, "");
        }
        // The file system's clock is too coarse to tell two steps of a test apart.
        try (Stream<Path> all = Files.walk(directory)) {
            for (Path file : all.toList()) {
                Files.setLastModifiedTime(file, FileTime.fromMillis(0));
            }
        }
        PollingWatcher polling = new PollingWatcher();
        StoreWatcher watcher = new StoreWatcher(polling, store);
        for (Path folder : List.of(store.folder(), store.queue(), directory.resolve("bin"))) {
            watcher.watch(polling.folder(folder));
        }
        return watcher;
    }

    /** Takes a file and leaves it again between two listings. */
    private Set<Change> heardOfASecond(Path file) throws IOException, InterruptedException {
        StoreWatcher watcher = pollingWith(file);
        Files.delete(file);
        SafeFiles.replaceCache(file, "");
        return watcher.await(Duration.ZERO);
    }

    @Test
    void pollingHearsARequestWhoseNameItHasSeenBefore() throws IOException, InterruptedException {
        assertThat(heardOfASecond(store.workerNudge())).containsExactly(Change.TURNS);
        assertThat(heardOfASecond(store.shareRequest("push"))).containsExactly(Change.SHARE_REQUEST);
        assertThat(heardOfASecond(store.shareRequest("sync"))).containsExactly(Change.SHARE_REQUEST);
        assertThat(heardOfASecond(store.captureRequest())).containsExactly(Change.OTHER);
    }

    @Test
    void pollingHearsAnUpgrade() throws IOException, InterruptedException {
        assertThat(heardOfASecond(launcher)).containsExactly(Change.OTHER);
    }

    @Test
    void pollingHearsACommitThatASearchTookFromTheQueue() throws IOException, InterruptedException {
        StoreWatcher watcher = pollingWith();

        Files.delete(Files.createFile(store.queue().resolve("commit.moved")));

        assertThat(watcher.await(Duration.ZERO)).containsExactly(Change.TURNS);
    }

    @Test
    void theWorkersOwnWritesDoNotWakeIt() throws IOException, InterruptedException {
        Path log = store.folder().resolve("log");
        StoreWatcher watcher = pollingWith(log);

        Files.writeString(log, "cannot read the settings\n");

        assertThat(watcher.await(Duration.ZERO)).isEmpty();
    }

    @Test
    void theSystemsOwnWatcherHearsANudgeAfterWritesThatMeanNothing() throws IOException, InterruptedException {
        Path log = Files.createFile(store.folder().resolve("log"));
        Files.setLastModifiedTime(Files.createFile(store.workerNudge()), FileTime.fromMillis(0));
        try (WatchService events = FileSystems.getDefault().newWatchService()) {
            StoreWatcher watcher = new StoreWatcher(events, store);
            watcher.watch(store.folder());

            Files.writeString(log, "a line\n");
            Files.writeString(store.workerNudge(), "again");

            assertThat(watcher.await(Duration.ofMinutes(1))).containsExactly(Change.TURNS);
        }
    }
}
