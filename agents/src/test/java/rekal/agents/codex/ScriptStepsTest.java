package rekal.agents.codex;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;
import rekal.testkit.CodexRollout;

/** The outcome of each step of a script is what Codex recorded, whatever the script's text suggests. */
class ScriptStepsTest extends ReaderTestCase {
    private static Map<String, Object> added(Path file, String line) {
        return object(file.toString(), object("type", "add", "content", line + "\n"));
    }

    @Test
    void theEditsOfAScriptAreThoseThatCodexRecorded() {
        Path folder = fixtures.folder;
        CodexRollout rollout = fixtures.codex().meta().turn().message("user", "Write them.");
        String patch = "*** Begin Patch\\n*** Add File: %s\\n+%s\\n*** End Patch";
        rollout.item(
                "custom_tool_call",
                "name",
                "exec",
                "call_id",
                "call_1",
                "input",
                "await tools.apply_patch(\"" + patch.formatted("shown.py", "x = ${value}")
                        + "\"); await tools.apply_patch(built);" + " try { await tools.apply_patch(\""
                        + patch.formatted("declined.py", "no = 1") + "\"); await tools.apply_patch(\""
                        + patch.formatted("never.py", "no = 2") + "\") } catch {}");
        read();
        rollout.event(
                        "item_completed",
                        "item",
                        object(
                                "type",
                                "FileChange",
                                "id",
                                "exec-1",
                                "status",
                                "completed",
                                "changes",
                                added(folder.resolve("shown.py"), "x = 7")))
                .event(
                        "item_completed",
                        "item",
                        object(
                                "type",
                                "FileChange",
                                "id",
                                "exec-2",
                                "status",
                                "completed",
                                "changes",
                                object(
                                        folder.resolve("old.py").toString(),
                                        object(
                                                "type",
                                                "update",
                                                "unified_diff",
                                                "@@ -1 +1 @@\n-a = 1\n+a = 2\n",
                                                "move_path",
                                                folder.resolve("new.py").toString()))))
                .event(
                        "item_completed",
                        "item",
                        object(
                                "type",
                                "FileChange",
                                "id",
                                "exec-3",
                                "status",
                                "declined",
                                "changes",
                                added(folder.resolve("declined.py"), "no = 1")))
                .item("custom_tool_call_output", "call_id", "call_1", "output", "Script completed\nOutput:\n{}");
        Events events = read();

        assertThat(events.calls())
                .containsExactly("shown.py|ok", "declined.py|refused", "never.py|error", "old.py|ok", "new.py|ok");
        assertThat(events.written()).containsExactly("shown.py|x = 7", "new.py|a = 2");
    }

    @Test
    void aCommandInAScriptEndsAsItsItemSays() {
        CodexRollout rollout = fixtures.codex()
                .meta()
                .turn()
                .message("user", "Commit.")
                .item(
                        "custom_tool_call",
                        "name",
                        "exec",
                        "call_id",
                        "call_1",
                        "input",
                        "await tools.exec_command({cmd:\"git commit -m Refused\"}); await tools.exec_command({cmd:\"git commit -m Made\"}); await tools.exec_command({cmd:\"make\"})");
        Map.of("git commit -m Refused", "lint says no", "git commit -m Made", "[main 1234567] Made")
                .forEach((command, output) -> rollout.event(
                        "item_completed",
                        "item",
                        object(
                                "type",
                                "CommandExecution",
                                "id",
                                "exec-" + command,
                                "command",
                                List.of("/bin/bash", "-lc", command),
                                "exit_code",
                                output.startsWith("[") ? 0 : 1,
                                "aggregated_output",
                                output)));
        rollout.item(
                        "custom_tool_call_output",
                        "call_id",
                        "call_1",
                        "output",
                        "Script completed\nOutput:\n[main 1234567] Made\n 1 file changed")
                .event(
                        "item_completed",
                        "item",
                        object(
                                "type",
                                "CommandExecution",
                                "id",
                                "exec-late",
                                "command",
                                List.of("/bin/bash", "-lc", "make"),
                                "status",
                                "failed",
                                "exit_code",
                                2));
        Events events = read();

        assertThat(events.calls())
                .containsExactly("git commit -m Refused|error", "git commit -m Made|ok", "make|error");
        assertThat(events.commits()).containsExactly("1234567|Made");
    }
}
