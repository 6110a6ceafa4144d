package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.capture.Progress;
import rekal.engine.InEngineRepository;
import rekal.engine.Integrity;
import rekal.engine.integrity.Verification;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.transcripts.CodexFiles;
import rekal.testkit.transcripts.Fixtures;

/** Codex's {@code /import} copies a Claude Code session. The ledger keeps those turns only with their original. */
class CopiedTurnsTest extends InEngineRepository {
    private static final List<String> COPIED =
            List.of("human|Cap the delay", "assistant|Looking.", "assistant|It is capped.");
    private static final List<String> NEW = List.of("human|Now add jitter", "assistant|Added.");

    private ClaudeTranscript original() {
        return repository
                .claude()
                .human("Cap the delay")
                .assistant("Looking.")
                .shell("ls", "a")
                .assistant("It is capped.");
    }

    private List<String> turnsOf(String source) {
        return repository.rows("SELECT role, content FROM turns JOIN sessions s ON s.id = session_id WHERE source = '"
                + source + "' AND content <> '[FORGOTTEN]' ORDER BY turn_index");
    }

    @ParameterizedTest
    @ValueSource(strings = {"the original", "the copy", "both"})
    void theCopyIsLeftToItsOriginal(String capturedFirst) {
        if (capturedFirst.equals("the original")) {
            original();
            repository.checkpoint();
        }
        CodexFiles.importedFromClaude(new Fixtures(repository));
        if (capturedFirst.equals("the copy")) {
            repository.checkpoint();
            assertThat(turnsOf("codex"))
                    .startsWith(COPIED.toArray(String[]::new))
                    .hasSize(5);
        }
        if (!capturedFirst.equals("the original")) {
            original();
        }
        repository.checkpoint();

        assertThat(turnsOf("claude-code")).isEqualTo(COPIED);
        assertThat(turnsOf("codex")).isEqualTo(NEW);
        assertThat(repository.everythingStored()).doesNotContain("kingfisher");
        Verification verification = repository.withEngine(engine -> new Integrity(engine).verify(false, Progress.NONE));
        assertThat(verification.problems()).isEmpty();
    }

    @Test
    void aSessionThatOnlyOpensTheSameIsNoOriginal() {
        repository.claude().human("Cap the delay").assistant("Which delay?");
        CodexFiles.importedFromClaude(new Fixtures(repository));
        repository.checkpoint();

        assertThat(turnsOf("codex")).hasSize(5);
    }
}
