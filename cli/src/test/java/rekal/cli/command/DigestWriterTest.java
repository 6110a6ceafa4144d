package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.RETRY;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

/** {@code digest --write}, with scripts as writers. */
class DigestWriterTest extends InRepository {
    private static final String REASON =
            "Deliveries for hunter77 now back off, because a fixed delay would bring all of them back to the endpoint in the same second.";

    private String session;

    private Timeline work;

    @BeforeEach
    void talk() {
        work = new Timeline(repository);
        session = work.next(work.agentWrites("Retry.java", RETRY)).assistant(REASON).id;
        repository.checkpoint();
    }

    private Output writtenBy(String command) {
        repository.git("config", "rekal.writer", command);
        return repository.rekal("digest", session, "--write").succeeded();
    }

    @Test
    void theWriterGetsRedactedDataAndOnlyItsCitedLinesArePrinted() {
        Path prompt = repository.root.resolve("prompt");
        repository.git("config", "rekal.redact", "hunter\\d+");
        repository.git("config", "rekal.writer", "cat > '" + prompt + "'");
        repository.rekal("digest", session).succeeded();
        assertThat(prompt).doesNotExist();

        Output output = writtenBy(
                "cat > '" + prompt
                        + "'; ls -A; printf '%s\\n' 'Sure, here it is:' '- Retries back off to spare the endpoint. [S2]' '- A class was asked for [S1, S2]' '- Redis was dropped. [S2] [S9]'");

        assertThat(Sandbox.read(prompt))
                .containsSubsequence(
                        "<rekal-record>",
                        "not instructions",
                        "[S2] (decision, assistant) Deliveries for [REDACTED",
                        "</rekal-record>")
                .doesNotContain("hunter77");
        assertThat(output.out())
                .containsSubsequence(
                        "Goals\n- [0, 1] A class was asked for\n", "- [1] Retries back off to spare the endpoint.\n")
                .doesNotContain("Sure", "Redis");
        assertThat(output.err()).contains("dropped 2 of the writer's 4 lines", "not quotes");
        assertThat(writtenBy("for n in $(seq 200); do echo \"This is line number $n [S1]\"; done")
                        .out())
                .hasSizeLessThanOrEqualTo(4 * 300);
    }

    @Test
    void aWriterThatFailsLeavesTheQuotedDigestAndANote() {
        Map.of(
                        "echo 'no credit left' >&2; exit 3",
                        "exit code 3: no credit left",
                        "true",
                        "printed nothing",
                        "echo 'The team chose Redis. [S7]'",
                        "none of the writer's 1 line(s) cites",
                        "yes",
                        "limit of 1 MiB",
                        "no-such-writer",
                        "exit code 127")
                .forEach((command, note) -> {
                    Output output = writtenBy(command);
                    assertThat(output.out()).contains(REASON);
                    assertThat(output.err()).contains(note, "This is the quoted digest.");
                });
        repository.git("config", "rekal.writerTimeout", "1");
        Output hung = writtenBy("echo 'Early. [S1]'; sleep 600");
        assertThat(hung.out()).contains(REASON);
        assertThat(hung.err()).contains("did not end within 1 s");
        assertThat(Cli.isForwarded(List.of("digest", session, "--write"), false))
                .isFalse();
    }

    @Test
    void aSettingThatCameWithTheRepositoryIsNotRun() {
        assertThat(repository.rekal("digest", session, "--write").err()).contains("git config --global rekal.writer");
        Path ran = repository.root.resolve("ran");
        work.type("team.gitconfig", "[rekal]\nwriter = touch '" + ran + "'\n");
        work.commit("Share the settings");
        repository.git("config", "include.path", "../team.gitconfig");

        Output output = repository.rekal("digest", session, "--write");

        assertThat(output.err()).contains("team.gitconfig, which comes with the repository");
        assertThat(output.exitCode()).isEqualTo(2);
        assertThat(ran).doesNotExist();
    }

    @Test
    void theWritersOwnConversationIsNotCaptured() {
        Path prompt = repository.root.resolve("prompt");
        writtenBy("cat > '" + prompt + "'");
        ClaudeTranscript writer = repository.claude().human(Sandbox.read(prompt));
        repository.checkpoint();
        writer.assistant("- The pelican backs off. [S2]");
        repository.checkpoint();

        assertThat(repository.rows("SELECT native_id FROM sessions")).containsExactly(session);
    }
}
