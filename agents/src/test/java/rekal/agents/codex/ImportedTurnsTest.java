package rekal.agents.codex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static rekal.testkit.Jsons.object;

import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;
import rekal.capture.session.Event;
import rekal.testkit.Jsons;
import rekal.testkit.transcripts.CodexFiles;

/** Codex's {@code /import} copies a Claude Code session, with its tool calls and their output as text. */
class ImportedTurnsTest extends ReaderTestCase {
    @Test
    void copiedTurnsAreMarkedAndLoseTheirToolOutput() {
        String thread = CodexFiles.importedFromClaude(fixtures).id;
        Object record = object("source_path", "/a/original.jsonl", "imported_thread_id", thread);
        fixtures.write(".codex/external_agent_session_imports.json", Jsons.write(object("records", List.of(record))));

        Events events = read();
        assertThat(events.turnEvents())
                .map(Event.Turn::text, Event.Turn::isCopy)
                .containsExactly(
                        tuple("Cap the delay", true),
                        tuple("Looking.", true),
                        tuple("It is capped.", true),
                        tuple("Now add jitter", false),
                        tuple("Added.", false));
        assertThat(events.ofType(Event.CopyOf.class)).containsExactly(new Event.CopyOf("original"));
    }
}
