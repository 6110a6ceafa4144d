package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.testkit.Output;

class PushCommandTest extends WithRemote {
    @Test
    @Tag("long")
    void theFirstPushAsksAndNoAnswerIsNoFailure() {
        assertThat(repository.rekal("push", "--dry-run").succeeded().out())
                .contains("turns 0-1", "Would share 2 turns");
        assertThat(repository.rekal("push").exitCode()).isEqualTo(2);
        assertThat(repository.json("status").get("problems").items()).isEmpty();
        assertThat(repository.answering("n\n", "push").exitCode()).isEqualTo(1);
        assertThat(repository.git("ls-remote", "origin", "refs/rekal/*")).isEmpty();

        assertThat(repository.answering("y\n", "push").succeeded().out()).contains("Shared 2 turns of 1 session");
        assertThat(repository.json("push").number("turns")).isZero();
    }

    @Test
    void aRemoteThatCannotBeReachedIsAnError() {
        SafeFiles.delete(remote);

        Output output = repository.rekal("push", "--yes");

        assertThat(output.exitCode()).isEqualTo(2);
        assertThat(output.err()).contains("cannot reach origin");
        assertThat(repository.json("status").get("problems").toString()).contains("cannot reach origin");
    }

    @Test
    @Tag("long")
    void forgetTakesSharedTextBackOrLeavesThatToTheNextPush() {
        repository.rekal("push", "--yes").succeeded();

        assertThat(repository
                        .answering("twelve times", "forget", "--text", "--yes")
                        .succeeded()
                        .err())
                .contains("Wrote this clone's ref on origin anew");
        assertThat(repository
                        .answering("y\nn\n", "forget", session.id)
                        .succeeded()
                        .err())
                .contains("'rekal push' takes it back");
        assertThat(repository.json("push").get("rewritten").isTrue()).isTrue();
    }
}
