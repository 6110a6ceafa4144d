package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.testkit.Sandbox;

/** The shared process knows a repository by what it is, not by its path, and passes nothing from one to another. */
@Tag("long")
class MovedRepositoryIT extends InSeveralRepositories {
    private void create(String name) {
        enterNew(name);
        sandbox.rekal("init").succeeded();
        work("first in " + name);
    }

    private void shell(String... command) {
        sandbox.run(sandbox.root, List.of(command)).succeeded();
    }

    /** Only a worker can empty the queue, since no command runs meanwhile. */
    private void work(String prompt) {
        sandbox.claude().human(prompt);
        sandbox.commit("a.txt");
        Path store = sandbox.store();
        Installed.await(
                "the commit is captured: " + prompt,
                () -> SafeFiles.list(store.resolve("queue")).isEmpty() && Files.exists(store.resolve("worker.sock")));
    }

    private String turns() {
        return sandbox.rekal("query", "SELECT content FROM turns").succeeded().out();
    }

    private boolean hasWorker() {
        return sandbox.json("status").get("worker_pid").isPresent();
    }

    @Test
    void commitsAreCapturedAfterARenameAReplacementAndACopy() {
        create("starter");
        create("other");

        shell("mv", "starter", "renamed");
        enter("renamed");
        assertThat(hasWorker()).isFalse();
        work("after the rename");
        assertThat(turns()).contains("first in starter", "after the rename");

        shell("mv", "other", "aside");
        create("other");
        work("in the new one");
        enter("aside");
        work("set aside");
        assertThat(turns()).contains("set aside").doesNotContain("in the new one");
        enter("other");
        assertThat(hasWorker()).isTrue();
        assertThat(turns()).contains("in the new one").doesNotContain("set aside");

        shell("cp", "-a", "renamed", "copy");
        enter("copy");
        assertThat(hasWorker()).isFalse();
        work("in the copy");
        enter("renamed");
        assertThat(turns()).doesNotContain("in the copy");

        // The worker may still be writing its links.
        shell("sh", "-c", "rm -rf copy || rm -rf copy");
        create("copy");
        assertThat(turns()).contains("first in copy").doesNotContain("after the rename");
    }

    @Test
    void soIsOneWhoseWorkerIsStillStartingWhenTheRepositoryMoves() {
        create("other");
        enterNew("early");
        sandbox.rekal("init").succeeded();
        sandbox.rekal("stop").succeeded();
        sandbox.claude().human("just before the move");

        sandbox.run("sh", "-c", "git commit -q --allow-empty -m x && sleep 0.1 && mv ../early ../late")
                .succeeded();

        enter("late");
        Path queue = sandbox.store().resolve("queue");
        Installed.await("the commit is captured", () -> SafeFiles.list(queue).isEmpty());
        assertThat(turns()).contains("just before the move");
    }

    @Test
    void eachCallerHasItsOwnTimeZone() {
        sandbox.variables.put("TZ", "Pacific/Kiritimati");
        create("starter");
        sandbox.variables.put("TZ", "XXX-3");
        create("other");
        Sandbox.write(
                sandbox.folder.resolve(".aider.chat.history.md"),
                "# aider chat started at 2026-02-03 10:00:00\n\n#### local time  \n\nYes.\n");
        work("with aider");
        assertThat(sandbox.rekal("query", "SELECT ts FROM turns WHERE content = 'local time'")
                        .out())
                .contains("07:00:00");

        sandbox.variables.remove("TZ");
        String byWorker = sandbox.rekal("log").succeeded().out();
        sandbox.rekal("stop").succeeded();
        sandbox.git("config", "rekal.background", "false");
        assertThat(byWorker).isEqualTo(sandbox.rekal("log").succeeded().out());
    }
}
