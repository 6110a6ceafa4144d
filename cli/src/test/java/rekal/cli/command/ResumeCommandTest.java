package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

class ResumeCommandTest extends InRepository {
    private static final String CODE = "delay = min(delay, thirtySeconds);";

    private ClaudeTranscript story() {
        ClaudeTranscript session =
                repository.claude().human("hi").human("Please add retries to the webhook client. Deliveries get lost.");
        for (int step = 0; step < 60; step++) {
            session.assistant("Let me look at the next file.\n```\n" + "x = y;\n".repeat(90) + "```");
        }
        return session.assistant("The webhook client needs maxRetries because deliveries fail in bursts.")
                .human("No, don't use a fixed delay for the webhook retries")
                .edit(repository.folder.resolve("src/Retry.java"), CODE)
                .assistant("The webhook deliveries now stop after maxRetries attempts.")
                .assistant("Metrics for webhook maxRetries are not yet written.");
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
}
