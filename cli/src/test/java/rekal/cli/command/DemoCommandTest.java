package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.cli.TestRepository;

class DemoCommandTest {
    @TempDir
    Path directory;

    /** The replies cite statements by number, so they must be written anew if the prompts number them otherwise. */
    @Test
    @Tag("long")
    void everyRecordedNotePassesTheChecksAndIsLabelledAsRecorded() {
        TestRepository repository = new TestRepository(directory, "repo");

        assertThat(repository.rekal("demo", "../demo").succeeded().out())
                .containsSubsequence("recorded replies", "model's note: Retries use exponential backoff");

        repository.folder = repository.root.resolve("demo");
        assertThat(repository.rows("SELECT writer, count(*), sum(dropped) FROM note_calls GROUP BY ALL"))
                .containsExactly("recorded reply (demo)|5|0");
    }
}
