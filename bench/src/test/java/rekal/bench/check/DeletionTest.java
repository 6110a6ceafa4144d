package rekal.bench.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.testkit.Sandbox;

class DeletionTest {
    @TempDir
    Path directory;

    @Test
    void takesAsManyNeighboursAsMakeTheLineUnique() {
        Path file = Sandbox.write(directory.resolve("a.go"), "one\nretry()\ntwo\r\nretry()\nlast");

        assertThat(Deletion.of(directory, "a.go:1")).isEqualTo(new Deletion(file, "one", "one\n", ""));
        assertThat(Deletion.of(directory, "a.go:4"))
                .isEqualTo(new Deletion(file, "retry()", "two\r\nretry()\nlast", "two\r\nlast"));
        assertThat(Deletion.of(directory, "a.go:5")).isEqualTo(new Deletion(file, "last", "last", ""));
    }
}
