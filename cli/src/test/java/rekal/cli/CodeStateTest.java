package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.testkit.ClaudeTranscript;

class CodeStateTest extends Workshop {
    @Test
    void theShareAliveFollowsHead() {
        ClaudeTranscript session = agentWrites("Retry.java", RETRY);
        commit("Retry");
        assertThat(code(session)).isEqualTo("alive 7/7");

        type("Retry.java", RETRY.replace("= 12", "= 20").replace("(10)", "(5)"));
        commit("Tune");
        assertThat(code(session)).isEqualTo("alive 5/7");
        assertThat(repository.rekal("search", "class").out()).contains("71% alive");

        type("Retry.java", CACHE);
        commit("Rewrite");
        assertThat(code(session)).isEqualTo("replaced 0/7");

        repository.git("switch", "--quiet", "--detach", "HEAD~2");
        assertThat(code(session)).isEqualTo("alive 7/7");
    }

    @Test
    void aRevertIsNotTheSessionsAndMarksItsCode() {
        ClaudeTranscript session = agentWrites("Retry.java", RETRY);
        String commit = commit("Retry");
        String revert = later("revert", "--no-edit", "HEAD");

        assertThat(why(commit)).containsExactly(session.id);
        assertThat(why(revert)).isEmpty();
        assertThat(code(session)).isEqualTo("reverted 0/7");
        assertThat(repository.found("--state", "reverted")).containsExactly(session.id);

        later("revert", "--no-edit", "HEAD");
        assertThat(code(session)).isEqualTo("alive 7/7");
        assertThat(why("Retry.java:6")).containsExactly(session.id);

        type("Retry.java", CACHE);
        commit("Rewrite");
        assertThat(code(session)).isEqualTo("replaced 0/7");
    }

    @Test
    void aRevertIsKnownWithoutItsMessage() {
        ClaudeTranscript session = agentWrites("Retry.java", RETRY);
        commit("Retry");
        repository.git("rm", "--quiet", "Retry.java");
        commit("Take it out again");

        assertThat(code(session)).isEqualTo("reverted 0/7");
    }

    @Test
    void uncommittedWorkIsInProgressUntilItIsDropped() {
        ClaudeTranscript kept = agentWrites("Cache.java", CACHE);
        commit("Cache");
        ClaudeTranscript session = agentWrites("Retry.java", RETRY);
        assertThat(code(session)).isEqualTo("in-progress 0/7");
        assertThat(why("Retry.java:6")).containsExactly(session.id);
        assertThat(repository.rekal("why", "Retry.java:6").out()).contains("not committed yet");

        repository.git("clean", "--force", "--quiet");
        assertThat(code(session)).isEqualTo("abandoned 0/7");
        assertThat(repository.found("--state", "abandoned")).containsExactly(session.id);
        assertThat(repository.found("--state", "alive", "class")).containsExactly(kept.id);
    }

    @Test
    void workInAnotherWorktreeOrBranchIsInProgressUntilThatIsDeleted() {
        Path main = repository.folder;
        Path other = repository.root.resolve("other");
        repository.git("worktree", "add", "--quiet", "-b", "topic", other.toString());
        repository.folder = other;
        ClaudeTranscript session = agentWrites("Retry.java", RETRY);
        repository.folder = main;
        assertThat(code(session)).isEqualTo("in-progress 0/7");

        repository.folder = other;
        commit("Retry");
        assertThat(code(session)).isEqualTo("alive 7/7");
        repository.folder = main;
        repository.git("worktree", "remove", other.toString());
        assertThat(code(session)).isEqualTo("in-progress 0/7");

        repository.git("branch", "-D", "topic");
        assertThat(code(session)).isEqualTo("abandoned 0/7");
    }

    @Test
    void aSessionThatWroteNothingHasNoCode() {
        ClaudeTranscript session = next(repository.claude()).human("What does this repository do?");
        repository.checkpoint();

        assertThat(repository
                        .json("show", session.id)
                        .get("session")
                        .get("code")
                        .value())
                .isNull();
        assertThat(repository.found("--state", "abandoned")).isEmpty();
    }

    private String code(ClaudeTranscript session) {
        repository.checkpoint();
        Json code = repository.json("show", session.id).get("session").get("code");
        return code.text("state") + " " + code.number("alive") + "/" + code.number("written");
    }
}
