package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;

class WhyTest extends Workshop {
    @Test
    void quotesTheRequestAndTheExplanationsButNoNarration() {
        ClaudeTranscript session = next(repository.claude())
                .human("Deliveries are lost when an endpoint is down")
                .assistant("Let me check the sender.")
                .assistant("A fixed delay would bring every delivery back at once, so the wait needs jitter.")
                .human("yes, go ahead")
                .assistant("Now I'll write the class:");
        writes(session, "src/Retry.java", RETRY)
                .assistant("Let me run the tests.")
                .assistant("The wait is now random below a ceiling that doubles with each attempt.")
                .human("Next, rename the billing module")
                .assistant("The billing module is renamed, and all of its imports are updated to match.");
        commit("Retry");

        assertThat(sources("src/Retry.java:6").getFirst().get("turns").items())
                .map(turn -> turn.number("index"))
                .containsExactly(0L, 2L, 6L);
        assertThat(repository.rekal("why", "src/Retry.java:6").succeeded().out())
                .containsSubsequence(
                        "Retry",
                        "| long ceiling",
                        "needs jitter",
                        "evidence: lines",
                        "100% alive",
                        "rekal show",
                        "--turn 4")
                .contains("Deliveries are lost", "random below")
                .doesNotContain("Let me", "billing");
    }

    @Test
    void aPathMayBeRelativeToTheCallersFolderOrTheRoot() {
        ClaudeTranscript session = agentWrites("src/Retry.java", RETRY);
        commit("Retry");
        repository.folder = repository.folder.resolve("src");

        for (String target :
                List.of("Retry.java:6", "src/Retry.java:6:12", repository.folder.resolve("Retry.java") + ":2,99")) {
            assertThat(why(target)).as(target).containsExactly(session.id);
        }
    }

    @Test
    void aBadTargetIsNamed() {
        type("src/binary", "\0\1");
        Map.of(
                        "README:7",
                        "lines 1 to 1",
                        "README:0",
                        "lines 1 to 1",
                        "missing.txt:3",
                        "neither a file nor a commit",
                        "a..b",
                        "neither a file nor a commit",
                        "src",
                        "is a folder",
                        "src/binary:1",
                        "not text",
                        "../home/.gitconfig",
                        "outside")
                .forEach((target, message) -> {
                    Output output = repository.rekal("why", target);
                    assertThat(output.exitCode()).as(target).isEqualTo(2);
                    assertThat(output.err()).contains(message);
                });
    }

    @Test
    void linesThatNoCommitHasCapturedAreExplained() {
        agentWrites("Retry.java", RETRY);

        assertThat(repository.rekal("why", "Retry.java:6").succeeded().out())
                .contains("not committed yet", "Please write the class");
    }

    @Test
    void aLineThatWasWrittenTwiceGoesToItsOwnRequest() {
        String check = "    response.raise_for_status()\n";
        String post =
                "def post(url, body):\n    response = session.post(url, body)\n" + check + "    return response.id\n";
        ClaudeTranscript session = writes(next(repository.claude()).human("Check the HTTP status"), "http.py", check);
        writes(next(session).human("Add a function for uploads"), "http.py", post);
        type("http.py", "def fetch(url):\n    response = session.get(url)\n" + check + "\n" + post);
        commit("Both");

        assertThat(sources("http.py:3").getFirst().get("turns").toString()).contains("HTTP status");
        assertThat(sources("http.py:7").getFirst().get("turns").toString()).contains("for uploads");
    }
}
