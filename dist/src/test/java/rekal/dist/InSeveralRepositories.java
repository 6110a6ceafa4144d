package rekal.dist;

import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test one user with several repositories, and ends their workers afterwards. */
abstract class InSeveralRepositories {
    private final Set<Path> entered = new LinkedHashSet<>();

    Installed sandbox;

    @BeforeEach
    void makeHome(@TempDir Path directory) {
        sandbox = new Installed(directory, "unused");
    }

    @AfterEach
    void endWorkers() {
        entered.forEach(repository -> sandbox.rekal("-C", repository.toString(), "clean"));
    }

    /** Commands run in this repository from now on. */
    void enter(String name) {
        sandbox.folder = sandbox.root.resolve(name);
        entered.add(sandbox.folder);
    }

    /** Makes a git repository in which rekal is not set up, and enters it. */
    void enterNew(String name) {
        sandbox.newRepository(sandbox.root.resolve(name));
        enter(name);
    }
}
