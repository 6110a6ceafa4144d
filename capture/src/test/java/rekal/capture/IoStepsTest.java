package rekal.capture;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.store.SafeFiles;

class IoStepsTest {
    @TempDir
    Path directory;

    private Path write(String name) {
        SafeFiles.replace(directory.resolve(name), "text");
        return directory.resolve(name);
    }

    @Test
    void aListenerHearsItsOwnWorkAndItsTasksButNoOtherThread() {
        List<Path> heard = new CopyOnWriteArrayList<>();

        List<Path> written = IoSteps.listening(
                (_, path) -> heard.add(path),
                () -> List.of(
                        write("own"),
                        AsyncTask.start(() -> write("task")).result(),
                        CompletableFuture.supplyAsync(() -> write("other"), Thread.ofPlatform()::start)
                                .join()));

        assertThat(heard).contains(written.get(0), written.get(1)).doesNotContain(written.get(2));
    }
}
