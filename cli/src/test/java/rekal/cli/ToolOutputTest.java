package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import rekal.testkit.ClaudeTranscript;

/** What is stored of a tool's output, and that none of it is shared. */
class ToolOutputTest extends Team {
    private static final String TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8";

    @Test
    void aFileThatAFailedCommandShowedIsNotStoredAlsoIfItsResultComesInALaterCapture() {
        ClaudeTranscript session = next(repository.claude())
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
        assertThat(repository.json("status").get("problems").items()).isEmpty();
    }

    @Test
    void aSecretBesideAColourCodeIsRedactedWhereverItStands() {
        String line = "error: \u001b[31m" + TOKEN + "\u001b[0m refused, \u001b[1mpassword\u001b[0m: \u001b[1mXk29ab!q";
        next(repository.claude()).human("I got this: " + line).failing("./login", "Exit code 1\n" + line);

        repository.checkpoint();

        assertThat(repository.everythingStored()).doesNotContain("c3D4", "Xk29");
        assertThat(repository.rows("SELECT error FROM tool_calls"))
                .containsExactly("Exit code 1: error: [REDACTED] refused, password: [REDACTED]");
    }

    @Test
    void noOutputEntersAPackAndADryRunPrintsAllThatDoes() {
        ClaudeTranscript session = agentWrites("Retry.java", RETRY)
                .failing("go build", "Exit code 1\nmain.go:3:1: undefined: privateValve")
                .shell("make notes", "[main 1234abc] privateLine of some notes\n 1 file changed");
        String commit = commit("Retry deliveries");
        session.time = now;
        session.shell("git commit -aF message", "[main " + commit.substring(0, 7) + "] Retry deliveries");
        repository.git("push", "--quiet");
        repository.rekal("push", "--dry-run").succeeded();

        String shown = repository.rekal("push", "--dry-run", "--full").out();
        assertThat(everyPack()).isEmpty();
        push();

        assertThat(everyPack())
                .contains("go build", "\"outcome\":\"error\"", "Retry deliveries")
                .doesNotContain("private")
                .isEqualTo(shown);
        assertThat(repository.everythingStored()).contains("privateValve");
    }
}
