package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.AsyncTask;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;

class WorkerFilesTest {
    private static final long OWN_PID = ProcessHandle.current().pid();

    @TempDir
    Path directory;

    private Store store;
    private WorkerFiles worker;

    @BeforeEach
    void createStore() {
        store = Store.in(directory);
        store.create();
        worker = new WorkerFiles(store);
    }

    private FileMutex.Held claim() {
        FileMutex.Held lock = store.lock(Store.Lock.WORKER).exclusive();
        worker.announce(OWN_PID);
        return lock;
    }

    @Test
    void aWorkerLivesAsLongAsItHoldsTheLock() {
        try (FileMutex.Held _ = claim()) {
            assertThat(worker.pid()).contains(OWN_PID);
        }

        assertThat(store.workerPid()).exists();
        assertThat(worker.pid()).isEmpty();
        assertThat(worker.nudge()).isFalse();
        assertThat(worker.stop()).isFalse();
    }

    @Test
    void aStoreThatHasMovedHasNoWorkerThoughItsLockIsHeld() throws IOException {
        try (FileMutex.Held _ = claim()) {
            Store moved = new Store(Files.move(store.folder(), directory.resolve("moved")));

            assertThat(moved.lock(Store.Lock.WORKER).isHeld()).isTrue();
            assertThat(new WorkerFiles(moved).pid()).isEmpty();
        }
    }

    @Test
    void aProcessCountsAsStartingOnlyBriefly() throws IOException {
        Files.writeString(store.workerStarting(), OWN_PID + " " + Instant.now().getEpochSecond() + "\n");
        assertThat(worker.pid()).contains(OWN_PID);
        assertThat(worker.isAnnounced()).isFalse();

        Files.setLastModifiedTime(
                store.workerStarting(), FileTime.from(Instant.now().minusSeconds(60)));
        assertThat(worker.pid()).isEmpty();
    }

    @Test
    void stopAsksTheWorkerToLeaveAndThenDeletesItsFiles() {
        AsyncTask<Boolean> stopping;
        try (FileMutex.Held _ = claim()) {
            stopping = AsyncTask.start(worker::stop);
            while (!Files.exists(store.workerStop())
                    && stopping.resultWithin(Duration.ofMillis(5)).isEmpty()) {
                Thread.onSpinWait();
            }
            assertThat(store.workerStop()).exists();
        }

        assertThat(stopping.result()).isTrue();
        assertThat(store.workerPid()).doesNotExist();
        assertThat(store.workerStop()).doesNotExist();
    }
}
