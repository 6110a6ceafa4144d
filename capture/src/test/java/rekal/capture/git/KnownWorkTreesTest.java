package rekal.capture.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.CacheScope;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.testkit.Sandbox;

class KnownWorkTreesTest {
    private final CacheScope caches = new CacheScope();

    @TempDir
    Path directory;

    private Sandbox sandbox;
    private Path linked;

    @BeforeEach
    void addWorkTree() {
        sandbox = new Sandbox(directory, "repo");
        sandbox.commit("a.txt");
        linked = sandbox.root.resolve("linked");
        sandbox.git("worktree", "add", "--quiet", linked.toString());
    }

    @AfterEach
    void close() {
        caches.close();
    }

    private Repository open(Path folder) {
        return Repository.open(new Environment(folder, sandbox.variables), caches);
    }

    @Test
    void aKnownWorkTreeIsOpenedAsGitOpenedIt() {
        for (Path folder : new Path[] {sandbox.folder, linked, sandbox.folder.resolve(".git")}) {
            Repository byGit = open(folder);

            assertThat(open(folder)).isEqualTo(byGit);
        }
        assertThat(open(sandbox.folder.resolve(".git")).workTree()).isNull();
    }

    @Test
    void aRepositoryIsNotLookedForAtThePathThatItHasLeft() throws IOException {
        open(linked);
        Path moved = Files.move(sandbox.folder, sandbox.root.resolve("moved"));
        sandbox.newRepository(sandbox.folder);

        assertThatThrownBy(() -> open(linked)).isInstanceOf(RekalException.class);
        assertThat(open(moved).commonDir()).isEqualTo(moved.resolve(".git"));
    }
}
