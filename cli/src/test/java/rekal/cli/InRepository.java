package rekal.cli;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a repository in which rekal is set up. */
abstract class InRepository {
    @TempDir
    Path directory;

    TestRepository repository;

    @BeforeEach
    void initialize() {
        repository = TestRepository.initialized(directory);
    }
}
