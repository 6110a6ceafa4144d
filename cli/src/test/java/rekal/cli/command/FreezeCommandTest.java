package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.RETRY;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.cli.InRepository;
import rekal.testkit.Timeline;

class FreezeCommandTest extends InRepository {
    private Timeline timeline;

    @BeforeEach
    void makeTheFirstCommit() {
        timeline = new Timeline(repository);
    }

    @Test
    void snapshotsAreOutOfGitsReachAndOutliveItsGc() {
        String blob = repository.git(
                "hash-object",
                timeline.type("private.txt", "not for the remote").toString());
        String id = repository.json("freeze", "-m", "first\n\ntry").text("id");
        assertThat(repository.run("git", "cat-file", "-e", blob).exitCode()).isNotZero();
        repository.git("clean", "-fdx");
        repository.git("gc", "--prune=now");
        assertThat(repository.rekal("freeze", "--list").out()).contains(id.substring(0, 12), "first");
        assertThat(repository.rekal("thaw", id, "--dry-run").out()).contains("restore  private.txt");
        assertThat(repository.answering("n\n", "thaw", id).exitCode()).isEqualTo(1);
        assertThat(repository.folder.resolve("private.txt")).doesNotExist();
        repository.answering("y\n", "thaw", "--at", "today").succeeded();
        assertThat(repository.folder.resolve("private.txt")).hasContent("not for the remote");

        Path object = repository.store().resolve("snapshots/objects/" + blob.substring(0, 2) + "/" + blob.substring(2));
        assertThat(repository.json("freeze", "--prune", "1d").get("pruned").items())
                .isEmpty();
        repository.rekal("verify").succeeded();
        assertThat(repository.json("freeze", "--prune", "0min").get("pruned").items())
                .hasSize(2);
        assertThat(repository
                        .run(
                                "git",
                                "--git-dir",
                                repository.store().resolve("snapshots").toString(),
                                "cat-file",
                                "-e",
                                blob)
                        .exitCode())
                .isNotZero();

        String again = repository.json("freeze").text("id");
        SafeFiles.delete(object);
        assertThat(repository.rekal("verify").out()).contains("snapshot " + again.substring(0, 12) + " is damaged");
        repository.rekal("freeze", "--delete", again).succeeded();
        repository.rekal("freeze").succeeded();
        repository.rekal("verify").succeeded();
    }

    @Test
    void deletesOnlyTheSnapshotsNamed() {
        timeline.type("notes.txt", "first\n");
        String first = repository.json("freeze").text("id");
        timeline.type("notes.txt", "second\n");
        String second = repository.json("freeze").text("id");
        assertThat(repository.rekal("freeze", "--delete", second, "ZZZZ").exitCode())
                .isEqualTo(2);
        assertThat(repository.rekal("freeze", "--prune", "2999-01-01").err()).contains("in the future");
        assertThat(repository.json("freeze", "--delete", second).get("pruned").items())
                .hasSize(1);
        assertThat(repository.rekal("freeze", "--list").out())
                .contains(first.substring(0, 12))
                .doesNotContain(second.substring(0, 12));
        repository.git("switch", "--quiet", "--create", "topic");
        assertThat(repository.answering("y\n", "thaw", first).succeeded().err()).contains("taken on main");
        assertThat(repository.folder.resolve("notes.txt")).hasContent("first");
    }

    @Test
    void watchFreezesAtEachCapture() {
        timeline.agentWrites("Retry.java", RETRY);
        repository.rekal("watch", "--once", "--freeze").succeeded();
        assertThat(repository.json("freeze", "--list").get("snapshots").items()).hasSize(1);
    }
}
