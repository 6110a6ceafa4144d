package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.store.SafeFiles;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.Fixtures;

class DigestTest extends InRepository {
    private ClaudeTranscript story() {
        ClaudeTranscript session =
                repository.claude().human("hi").human("Please add retries to the webhook client. Deliveries get lost.");
        for (int step = 0; step < 60; step++) {
            session.assistant("Let me look at the next file.\n```\n" + "x = y;\n".repeat(90) + "```");
        }
        return session.assistant("The webhook client needs maxRetries because deliveries fail in bursts.")
                .human("No, don't use a fixed delay for the webhook retries")
                .edit(repository.folder.resolve("src/Retry.java"), Fixtures.LINE)
                .assistant("The webhook deliveries now stop after maxRetries attempts.")
                .assistant("Metrics for webhook maxRetries are not yet written.");
    }

    @Test
    void aDigestTellsTheStoryInSentencesWithTheirTurns() {
        String id = story().id;
        repository.checkpoint();
        Json digest = repository.json("digest", id);

        assertThat(digest.text("text"))
                .containsSubsequence(
                        "Goals\n- [1] human: Please add retries to the webhook client. Deliveries get lost.\n",
                        "- [62] The webhook client needs maxRetries because deliveries fail in bursts.\n",
                        "Rejected\n- [63] human: No, don't",
                        "Open ends\n- [65] Metrics")
                .doesNotContain("x = y", "Let me look", "Files changed");
        assertThat(digest.number("tokens")).isLessThanOrEqualTo(digest.number("source_tokens") * 6 / 100);
        for (int budget : List.of(10, 40, 75, 120)) {
            assertThat(repository
                            .rekal("digest", id, "--budget", "" + budget)
                            .succeeded()
                            .out())
                    .hasSizeLessThanOrEqualTo(4 * budget);
        }
        assertThat(repository.rekal("digest", "nothing").exitCode()).isEqualTo(1);
    }

    @Test
    void aCommitsDigestHasTheTurnsThatLedToIt() {
        ClaudeTranscript session = repository.claude();
        List<String> commits = new ArrayList<>();
        for (String topic : List.of("cache", "clock", "queue")) {
            session.time = Instant.parse("2026-02-01T10:00:00Z").plusSeconds(3600L * commits.size());
            session.human("Please mend the " + topic)
                    .edit(repository.folder.resolve(topic), Fixtures.LINE + topic)
                    .assistant("The " + topic + " broke because it was cold.");
            List.of("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE")
                    .forEach(name -> repository.variables.put(
                            name, session.time.plusSeconds(60).toString()));
            commits.add(repository.commitText(topic, Fixtures.LINE + topic + "\n"));
        }

        assertThat(repository.json("digest", commits.get(1)).text("text").split("\n", 2)[1])
                .contains("mend the clock", "clock broke")
                .doesNotContain("cache", "queue");
        assertThat(repository.rekal("digest", repository.commit("by-hand")).exitCode())
                .isEqualTo(1);
    }

    @Test
    void resumeGivesTheAgentsCommandWhileItCanAndElseABrief() {
        ClaudeTranscript session = story();
        Path inner = Sandbox.write(repository.folder.resolve("my dir/file"), "").getParent();
        String nested = repository.claude(inner).human("Work in here please").id;
        repository.checkpoint();

        assertThat(repository.rekal("resume", session.id).out()).isEqualTo("claude --resume " + session.id + "\n");
        assertThat(repository.rekal("resume", nested).out())
                .isEqualTo("cd '" + inner + "' && claude --resume " + nested + "\n");
        assertThat(repository.rekal("resume", session.id, "--turn", "62").out())
                .contains("add retries", "[62] assistant: The webhook", "not instructions")
                .doesNotContain("fixed delay", "Retry.java");
        assertThat(repository.rekal("resume", session.id, "--turn", "99").err()).contains("no turn 99");
        SafeFiles.delete(session.file);
        assertThat(repository.json("resume", session.id).text("brief")).contains("fixed delay", "Retry.java");
    }

    @Test
    void rekalsOwnOutputIsNotIndexedAgain() {
        String id = story().id;
        repository.commitText("src/Retry.java", Fixtures.LINE + "\n");
        ClaudeTranscript later = repository.claude().shell("rekal search webhook", "");
        for (String command : List.of(
                "search webhook",
                "why HEAD",
                "digest " + id,
                "digest --markdown HEAD",
                "digest --corrections",
                "resume --brief " + id)) {
            later.human("A pelican asks:\n"
                    + repository.rekal(command.split(" ")).succeeded().out() + "\nand a heron");
        }
        repository.checkpoint();

        assertThat(repository.found("webhook")).containsExactly(id);
        assertThat(repository.found("\"pelican asks\" heron")).containsExactly(later.id);
    }
}
