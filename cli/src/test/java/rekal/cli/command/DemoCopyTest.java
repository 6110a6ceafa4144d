package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.cli.TestRepository;
import rekal.testkit.Sandbox;

class DemoCopyTest {
    @TempDir
    Path directory;

    @Test
    @Tag("long")
    void theDemoMakesNone() {
        TestRepository repository = new TestRepository(directory, "repo");
        repository.variables.put(
                "XDG_DATA_HOME", repository.root.resolve("data").toString());
        repository.rekal("demo", "../demo").succeeded();
        repository.folder = repository.root.resolve("demo");
        repository.rekal("init").succeeded();

        assertThat(repository.rows("SELECT content FROM turns")).isNotEmpty();
        assertThat(Sandbox.filesIn(repository.root)).noneMatch(file -> file.endsWith("rows.jsonl.gz"));
    }
}
