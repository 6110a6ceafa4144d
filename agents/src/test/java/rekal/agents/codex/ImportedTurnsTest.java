package rekal.agents.codex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static rekal.testkit.Jsons.object;

import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;
import rekal.capture.session.Event;
import rekal.testkit.CodexRollout;
import rekal.testkit.Jsons;

/** Codex's {@code /import} copies a Claude Code session, with its tool calls and their output as text. */
class ImportedTurnsTest extends ReaderTestCase {
    private static final String CALL =
            "[external_agent_tool_call: Bash]\ncommand: cat kingfisher\n[/external_agent_tool_call]";
    private static final String RESULT = """
            [external_agent_tool_result: error]
            a kingfisher
            [/external_agent_tool_result]
            another kingfisher
            [/external_agent_tool_result]""";

    private CodexRollout copy() {
        return fixtures.codex()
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

    @Test
    void copiedTurnsAreMarkedAndLoseTheirToolOutput() {
        Object record = object("source_path", "/a/original.jsonl", "imported_thread_id", copy().id);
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
