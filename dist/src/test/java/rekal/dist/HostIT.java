package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.store.FileMutex;
import rekal.testkit.Sandbox;

/** One process serves all of a user's repositories, and each keeps its own life. */
@Tag("long")
class HostIT extends InSeveralRepositories {
    /** Returns the process that serves it. */
    private long add(String name) {
        enterNew(name);
        sandbox.claude().human("the secret of " + name);
        sandbox.rekal("init").succeeded();
        sandbox.rekal("search", "secret");
        return awaitWorker();
    }

    private long awaitWorker() {
        Path store = sandbox.store();
        Installed.await("the worker listens", () -> Files.exists(store.resolve("worker.sock")));
        return sandbox.json("status").number("worker_pid");
    }

    /** No JVM can start with this option, so the answer is the worker's. */
    private String askWorker(String repository) {
        return sandbox.run(
                        "env",
                        "REKAL_JAVA_OPTIONS=-XX:Nonsense",
                        sandbox.program,
                        "-C",
                        sandbox.root.resolve(repository).toString(),
                        "search",
                        "secret")
                .succeeded()
                .out();
    }

    @Test
    void repositoriesShareAProcessAndStopOrBreakOneByOne() {
        String second = "second " + "with a long name ".repeat(6).strip();
        long pid = add("first");
        assertThat(add(second)).isEqualTo(pid);
        assertThat(askWorker("first")).contains("of first").doesNotContain("of second");

        enter("first");
        assertThat(sandbox.rekal("stop").succeeded().out()).contains("has stopped");
        assertThat(sandbox.json("status").get("worker_pid").isPresent()).isFalse();
        assertThat(askWorker(second)).contains("of second").doesNotContain("of first");

        sandbox.claude().human("another secret, the albatross");
        sandbox.commit("a.txt");
        assertThat(awaitWorker()).isEqualTo(pid);
        assertThat(askWorker("first")).contains("albatross");

        try (FileMutex.Held _ = new FileMutex(sandbox.store().resolve("lock")).exclusive()) {
            Sandbox.write(sandbox.store().resolve("data.db"), "damaged");
            sandbox.commit("b.txt");
            assertThat(askWorker(second)).contains("of second");
        }
        sandbox.rekal("clean", "--purge", "--yes").succeeded();

        enter(second);
        sandbox.claude().human("a later secret, the pelican");
        sandbox.commit("a.txt");
        assertThat(askWorker(second)).contains("pelican");
        assertThat(awaitWorker()).isEqualTo(pid);
        sandbox.rekal("stop").succeeded();
        assertThat(sandbox.home.resolve(".local/state/rekal/workers")).isEmptyDirectory();
    }

    @Test
    void theLongestUnusedMakesRoomAndAnotherBuildOrASandboxGetsAProcessOfItsOwn() {
        sandbox.variables.put("REKAL_OPEN_REPOSITORIES", "2");
        long pid = add("first");
        add("second");
        Path second = sandbox.store();
        askWorker("first");
        assertThat(add("third")).isEqualTo(pid);
        Installed.await("the second has left", () -> !Files.exists(second.resolve("worker.pid")));
        assertThat(askWorker("first")).contains("of first");

        Path workers = sandbox.home.resolve(".local/state/rekal/workers");
        sandbox.run("mv", workers.toString(), "../moved").succeeded();
        Sandbox.write(workers, "no folder can be made here");
        assertThat(add("confined")).isNotEqualTo(pid);
        assertThat(askWorker("confined")).contains("of confined");
        sandbox.run("sh", "-c", "rm \"$0\" && mv ../moved \"$0\"", workers.toString())
                .succeeded();

        sandbox.install(sandbox.root.resolve("prefix"));
        assertThat(add("newer")).isNotEqualTo(pid);
    }
}
