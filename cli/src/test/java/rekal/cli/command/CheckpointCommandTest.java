package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

class CheckpointCommandTest extends InRepository {
    @Test
    void aSecondCheckpointWritesNothingAndPrintsNothing() throws IOException {
        repository.commit("a.txt");
        repository.claude().human("Why does the login test time out?");
        assertThat(repository.rekal("checkpoint")).isEqualTo(new Output(0, "", "rekal: 1 session(s) captured\n"));
        byte[] ledger = Files.readAllBytes(repository.store().resolve("data.db"));

        assertThat(repository.rekal("checkpoint")).isEqualTo(new Output(0, "", ""));
        Files.delete(repository.store().resolve("seen"));
        repository.commit("b.txt");
        assertThat(repository.rekal("checkpoint")).isEqualTo(new Output(0, "", ""));
        assertThat(repository.store().resolve("data.db")).hasBinaryContent(ledger);
    }

    @Test
    void theLogNamesTheTurnsThatEachCommitAdded() {
        ClaudeTranscript session = repository.claude().human("one").assistant("two");
        String first = repository.commit("a.txt");
        repository.checkpoint();
        session.human("three");
        String second = repository.commit("c.txt");

        assertThat(repository.rekal("log").out())
                .containsSubsequence(
                        second.substring(0, 7), "Change c.txt", "turn 2", first.substring(0, 7), "turns 0-1");
    }

    @Test
    void worksOnAnUnbornBranchAndWithoutAnEmail() {
        repository.git("config", "--global", "--unset", "user.email");
        repository.claude().human("early");

        assertThat(repository.capturedTurns()).containsExactly("human|early");
        assertThat(repository.rows("SELECT user_email, (SELECT count(*) FROM checkpoints) FROM sessions"))
                .containsExactly("null|0");
        assertThat(repository.rekal("search", "early").succeeded().out()).doesNotContain("null");
    }

    @Test
    void pausingStopsHooksAndCheckpoints() {
        repository.git("config", "rekal.enabled", "off");
        repository.claude().human("private");
        repository.commit("a.txt");

        assertThat(repository.checkpoint()).contains("paused");
        assertThat(repository.json("status").number("turns")).isZero();
    }

    @Test
    void aCaptureThatKeepsFailingIsSetAsideAndLosesNothing() {
        repository.git("config", "rekal.redact", "(unclosed");
        repository.claude().human("waiting");
        String sha = repository.commit("a.txt");
        Sandbox.write(repository.store().resolve("queue/damaged"), "commit=\0\0");
        IntStream.range(0, 3).forEach(_ -> repository.rekal("status"));

        assertThat(repository.json("status").number("queued")).isZero();
        assertThat(repository.rekal("status").out()).contains("2 queue entries were set aside", "rekal.redact");
        assertThat(repository
                        .run("git", "commit", "--quiet", "--allow-empty", "-m", "x")
                        .succeeded()
                        .err())
                .contains("the last capture failed")
                .hasLineCount(1);

        repository.git("config", "--unset", "rekal.redact");
        repository.checkpoint();
        assertThat(repository.capturedAt(sha)).hasSize(1);
    }
}
