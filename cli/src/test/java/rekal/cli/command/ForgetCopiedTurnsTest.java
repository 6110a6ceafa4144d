package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.NewRows;
import rekal.capture.session.Event;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;
import rekal.capture.store.Store;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Jsons;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.CodexFiles;
import rekal.testkit.transcripts.Fixtures;

/** Forgetting, where Codex's {@code /import} has copied a Claude Code session. */
class ForgetCopiedTurnsTest extends InRepository {
    @Test
    void aForgottenOriginalDoesNotComeBackByItsCopy() {
        ClaudeTranscript original =
                repository.claude().human("Cap the delay").assistant("Looking.").assistant("It is capped.");
        repository.checkpoint();
        repository
                .rekal(
                        "forget",
                        "--yes",
                        repository.rows("SELECT id FROM sessions").getFirst())
                .succeeded();
        String copy = CodexFiles.importedFromClaude(new Fixtures(repository)).id;
        Object record = object("source_path", original.file.toString(), "imported_thread_id", copy);
        Sandbox.write(
                repository.home.resolve(".codex/external_agent_session_imports.json"),
                Jsons.write(object("records", List.of(record))));

        repository.checkpoint();
        assertThat(repository.rows(
                        "SELECT role, content FROM turns WHERE content <> '[FORGOTTEN]' ORDER BY turn_index"))
                .containsExactly("human|Now add jitter", "assistant|Added.");
    }

    @Test
    void toolOutputThatAnEarlierReleaseStoredIsNamedAndCanBeForgotten() {
        String id = "01AAAAAAAAAAAAAAAAAAAAAAAA";
        String quoted = "It writes:\n```\n[external_agent_tool_result]\nx\n[/external_agent_tool_result]\n```";
        SessionRef session = new SessionRef("codex", id, null, false);
        Instant now = Instant.now();
        Batch batch = new Batch();
        batch.add(NewRows.session(id, session, id, null, null, now, now));
        List<String> texts = List.of(
                "Looking.\n\n" + CodexFiles.IMPORTED_CALL + "\n\nStill looking.", CodexFiles.IMPORTED_RESULT, quoted);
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
