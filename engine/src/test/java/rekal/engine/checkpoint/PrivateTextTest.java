package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.engine.InEngineRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.CodexRollout;

/** What a capture must not store: secrets, and what tools have shown. */
class PrivateTextTest extends InEngineRepository {
    private static final String TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8";

    @Test
    void aFileThatAFailedCommandShowedIsNotStoredAlsoIfItsResultComesInALaterCapture() {
        ClaudeTranscript session = repository
                .claude()
                .human("Deploy it")
                .failing("cat .vault-pass && ./deploy.sh", "Exit code 1\nprivateWord\ndeploy: no such host")
                .failing("./show-and-deploy.sh", "Exit code 1\nprivateWord\ndeploy: no such host");
        String shown = session.call("Bash", "command", "cat notes && false");
        String cut = session.call("Bash", "command", "true " + "x".repeat(200) + "; cat notes; false");
        String built = session.call("Bash", "command", "go build");
        repository.checkpoint();
        session.result(shown, "Exit code 1\nerror: privateMerger failed", true)
                .result(cut, "Exit code 1\nerror: privateMerger failed", true)
                .result(built, "Exit code 1\nerror: no Go files", true);

        repository.checkpoint();

        assertThat(repository.everythingStored()).doesNotContain("private");
        assertThat(repository.rows("SELECT error FROM tool_calls ORDER BY call_order"))
                .containsExactly(
                        "Exit code 1",
                        "Exit code 1: deploy: no such host",
                        "Exit code 1",
                        "Exit code 1",
                        "Exit code 1: error: no Go files");
        assertThat(repository.problems()).isEmpty();
    }

    @Test
    void aSecretBesideAColourCodeIsRedactedWhereverItStands() {
        String line = "error: \u001b[31m" + TOKEN + "\u001b[0m refused, \u001b[1mpassword\u001b[0m: \u001b[1mXk29ab!q";
        repository.claude().human("I got this: " + line).failing("./login", "Exit code 1\n" + line);

        repository.checkpoint();

        assertThat(repository.everythingStored()).doesNotContain("c3D4", "Xk29");
        assertThat(repository.rows("SELECT error FROM tool_calls"))
                .containsExactly("Exit code 1: error: [REDACTED] refused, password: [REDACTED]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "пароль: Xk29ab!q, Passwort: Xk29ab!q, password：Xk29ab!q",
                "unzip -P Xk29abq a.zip; echo Xk29abq | docker login --password-stdin"
            })
    void aPasswordIsNotStoredWhateverNamesOrTakesIt(String text) {
        repository.claude().human(text).shell(text, "");
        repository.checkpoint();

        assertThat(repository.rows("SELECT content FROM turns UNION ALL SELECT cmd_prefix FROM tool_calls"))
                .hasSize(2)
                .allSatisfy(stored -> assertThat(stored).doesNotContain("Xk29"));
    }

    @Test
    void theReviewerOfApprovalsIsNotCaptured() {
        CodexRollout parent = repository.codex().meta().turn().exchange("Add up the rows.", "Done.");
        repository
                .codex()
                .meta("parent_thread_id", parent.id, "source", object("subagent", object("other", "guardian")))
                .exchange("Judge this: kingfisher,17", "allow");
        repository
                .codex()
                .meta("parent_thread_id", parent.id, "source", object("subagent", object("other", "renamed")))
                .exchange("History:\n[2] tool exec result: kingfisher,17", "allow");

        assertThat(repository.capturedTurns()).containsExactly("human|Add up the rows.", "assistant|Done.");
        assertThat(repository.problems()).isEmpty();
    }
}
