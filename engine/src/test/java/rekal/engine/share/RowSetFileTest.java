package rekal.engine.share;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.store.SafeFiles;

class RowSetFileTest {
    @Test
    void eachRowIsStoredOnceAlsoAfterAnInterruptedWrite(@TempDir Path directory) {
        RowSetFile file = new RowSetFile(directory.resolve("remote"), "seen");
        file.add(LongStream.empty());
        assertThat(directory).isEmptyDirectory();

        file.add(LongStream.of(3, -1, 3, 3));
        SafeFiles.append(directory.resolve("remote/seen"), "cut");
        file.add(LongStream.of(3, 3, 3, 3, 0, Long.MIN_VALUE, -1, 0));

        assertThat(file.read()).containsExactlyInAnyOrder(3L, -1L, 0L, Long.MIN_VALUE);
        assertThat(directory.resolve("remote/seen")).hasSize(4 * Long.BYTES);
        assertThat(file.hasAny(LongStream.of(7, 0))).isTrue();
        assertThat(file.hasAny(LongStream.of(7, 1))).isFalse();
    }
}
