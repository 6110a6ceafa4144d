package rekal.engine;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a repository in which rekal is set up. */
public abstract class InEngineRepository {
    @TempDir
    protected Path directory;

    protected EngineRepository repository;

    @BeforeEach
    protected void copyPreparedRepository() {
        repository = EngineRepository.prepared(directory);
    }
}
