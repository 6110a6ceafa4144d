package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.NewRows;
import rekal.capture.session.Event;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;
import rekal.capture.store.Store;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.CodexRollout;
import rekal.testkit.Jsons;
import rekal.testkit.Sandbox;

/** Codex's {@code /import} copies a Claude Code session, with its tool calls and their output as text. */
class CodexImportTest extends InRepository {
    private static final String CALL =
            "[external_agent_tool_call: Bash]\ncommand: cat kingfisher\n[/external_agent_tool_call]";
    private static final String RESULT = """
            [external_agent_tool_result: error]
            a kingfisher
            [/external_agent_tool_result]
            another kingfisher
            [/external_agent_tool_result]""";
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

    private CodexRollout copy() {
        return repository
                .codex()
                .meta()
                .event("task_started", "turn_id", "external-import-turn-1")
                .exchange("<system-reminder>a kingfisher</system-reminder>\nCap the delay", "Looking.\n\n" + CALL)
                .message("assistant", RESULT)
                .message("assistant", "It is capped.")
                .event("task_started", "turn_id", "external-import-turn-2")
                .message("user", "<bash-stdout>a kingfisher</bash-stdout>")
                .turn()
                .exchange("Now add jitter", "Added.");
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
        copy();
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
        repository.rekal("verify").succeeded();
    }

    @Test
    void aSessionThatOnlyOpensTheSameIsNoOriginal() {
        repository.claude().human("Cap the delay").assistant("Which delay?");
        copy();
        repository.checkpoint();

        assertThat(turnsOf("codex")).hasSize(5);
    }

    @Test
    void aForgottenOriginalDoesNotComeBackByItsCopy() {
        ClaudeTranscript original = original();
        repository.checkpoint();
        repository
                .rekal(
                        "forget",
                        "--yes",
                        repository.rows("SELECT id FROM sessions").getFirst())
                .succeeded();
        Object record = object("source_path", original.file.toString(), "imported_thread_id", copy().id);
        Sandbox.write(
                repository.home.resolve(".codex/external_agent_session_imports.json"),
                Jsons.write(object("records", List.of(record))));

        repository.checkpoint();
        assertThat(turnsOf("codex")).isEqualTo(NEW);
    }

    @Test
    void toolOutputThatAnEarlierReleaseStoredIsNamedAndCanBeForgotten() {
        String id = "01AAAAAAAAAAAAAAAAAAAAAAAA";
        String quoted = "It writes:\n```\n[external_agent_tool_result]\nx\n[/external_agent_tool_result]\n```";
        SessionRef session = new SessionRef("codex", id, null, false);
        Instant now = Instant.now();
        Batch batch = new Batch();
        batch.add(NewRows.session(id, session, id, null, null, now, now));
        List<String> texts = List.of("Looking.\n\n" + CALL + "\n\nStill looking.", RESULT, quoted);
        for (int at = 0; at < texts.size(); at++) {
            batch.add(NewRows.turn(
                    new NewRows.TurnPlace(id.substring(0, 25) + at, id, at, 0),
                    new Event.Turn(session, UUID.randomUUID(), Role.ASSISTANT, texts.get(at), now, null, null)));
        }
        repository.checkpoint();
        try (Ledger ledger = Ledger.forWriting(new Store(repository.store()))) {
            batch.commit(ledger, "checkpoint", now);
        }
        assertThat(repository.json("status").get("problems").texts())
                .singleElement()
                .asString()
                .contains("forget --redact");

        repository.rekal("forget", "--redact", "--yes").succeeded();

        assertThat(repository.everythingStored())
                .doesNotContain("kingfisher")
                .contains("Looking.\n\nStill looking.", quoted);
        assertThat(repository.json("status").get("problems").texts()).isEmpty();
    }
}
