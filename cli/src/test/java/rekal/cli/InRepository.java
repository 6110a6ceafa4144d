package rekal.cli;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a repository in which rekal is set up. */
public abstract class InRepository {
    @TempDir
    protected Path directory;

    protected TestRepository repository;

    @BeforeEach
    protected void copyPreparedRepository() {
        repository = TestRepository.prepared(directory);
    }
}
