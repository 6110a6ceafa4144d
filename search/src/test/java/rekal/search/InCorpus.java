package rekal.search;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty corpus. */
public abstract class InCorpus {
    @TempDir
    protected Path directory;

    protected TestCorpus corpus;

    @BeforeEach
    protected void makeCorpus() {
        corpus = new TestCorpus(directory);
    }
}
