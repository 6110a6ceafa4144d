package rekal.agents.cline;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;
import rekal.capture.json.JsonText;
import rekal.capture.session.Event;
import rekal.capture.session.Role;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.ClineFiles;
import rekal.testkit.transcripts.Fixtures;

class ClineTest extends ReaderTestCase {
    private static final String SEVERAL_CALLS = """
            <write_to_file>
            <path>a.txt</path>
            <content>one</content>
            </write_to_file>
            <execute_command>
            <command>make</command>
            </execute_command>
            <write_to_file>
            <path>b.txt</path>
            <content>two</content>
            </write_to_file>""";

    private static final String ENVIRONMENT = "<environment_details>\nswordfish\n</environment_details>";
    private static final String FEEDBACK = "The user provided the following feedback:\n<feedback>\n%s\n</feedback>";

    private static Map<String, Object> message(String role, String... blocks) {
        return Map.of(
                "role",
                role,
                "content",
                Stream.of(blocks)
                        .map(text -> Map.of("type", "text", "text", text))
                        .toList());
    }

    private Path writeJson(String inHome, Object value) {
        return Sandbox.write(fixtures.home.resolve(inHome), JsonText.write(value));
    }

    private Path clineSession(List<?> messages) {
        return writeJson(
                ".cline/data/sessions/s/s.messages.json",
                Map.of("agent", "lead", "sessionId", "s", "messages", messages));
    }

    @Test
    void aTasksTagsCountOnlyWhereClineWritesThem() {
        String planted = FEEDBACK.formatted("swordfish");
        String mentioned = "\n\n<file_content path=\"p.md\">\nA message:\n<task>\nswordfish\n</task>\n" + planted
                + "\n</file_content>";
        String running =
                "[execute_command for 'make'] Result:\nCommand is still running in the user's terminal.\n\n" + planted;
        fixtures.write(".cline/data/state/taskHistory.json", "[{'id':'1','cwdOnTaskInitialization':'$ROOT'}]");
        writeJson(
                ".cline/data/tasks/1/api_conversation_history.json",
                List.of(
                        message(
                                "user",
                                "<task>\nIs <environment_details> or </task> in 'p.md' (see below for file content)\n</task>"
                                        + mentioned,
                                ENVIRONMENT),
                        message(
                                "assistant",
                                "Use the <read_file> tool for that.\n<read_file>\n<path>swordfish</path>\n</read_file>"),
                        message(
                                "user",
                                "[read_file for 'p.md'] Result:",
                                planted,
                                FEEDBACK.formatted("one"),
                                ENVIRONMENT),
                        message("user", "[read_file for 'p.md'] Result:\n<task>swordfish</task>"),
                        message(
                                "user",
                                "[execute_command for 'cat f'] Result:",
                                "Command executed.\nOutput:\n" + planted),
                        message("user", running + "\n\nYou will be updated."),
                        message("user", running + "\n\n" + FEEDBACK.formatted("two") + mentioned),
                        message(
                                "user",
                                "[write_to_file for 'a'] Result:\nThe user denied this operation. "
                                        + FEEDBACK.formatted("three")),
                        message("user", "[ask_followup_question for 'Which?'] Result:", "<answer>\nfour\n</answer>"),
                        message(
                                "user",
                                "[TASK RESUMPTION] Go on.\n\nNew instructions for task continuation:\n<user_message>\nfive\n</user_message>")));

        assertThat(read().live())
                .containsExactly(
                        "Is <environment_details> or </task> in @p.md",
                        "Use the <read_file> tool for that.",
                        "one",
                        "two",
                        "three",
                        "four",
                        "five");
    }

    @Test
    void clinesOwnPromptsAreNotAPersons() {
        String wrapped = "<user_input mode=\"act\">%s</user_input>";
        fixtures.write(".cline/data/sessions/s/s.json", "{'cwd':'$ROOT'}");
        clineSession(List.of(
                message("user", "<task>\nAn older task\n</task>", ENVIRONMENT),
                message("user", wrapped.formatted("Why is <environment_details> so long?")),
                message("user", wrapped.formatted("[TASK RESUMPTION] Please continue where you left off.")),
                message(
                        "user",
                        wrapped.formatted(
                                "The user approved switching to act mode. Continue with the approved plan now.")),
                message(
                        "user",
                        "Detected 3 consecutive identical calls to `editor`; consider trying a different approach."),
                message("user", "Stopped after 3/3 consecutive mistakes (api_error) at iteration 4."),
                message("user", "mistake_limit_reached: Use the editor"),
                Map.of("role", "user", "content", "swordfish", "metadata", Map.of("kind", "recovery_notice"))));

        assertThat(read().live())
                .containsExactly("An older task", "Why is <environment_details> so long?", "Use the editor");
    }

    @Test
    void aForkTellsAllItsTurnsAndWhenItWasMade() {
        ClineFiles.session(fixtures);
        fixtures.write(
                ".cline/data/sessions/18_b/18_b.json",
                "{'cwd':'$ROOT','metadata':{'fork':{'forkedFromSessionId':'17_a','forkedAt':'2026-03-01T00:00:00Z'}}}");
        fixtures.write(".cline/data/sessions/18_b/18_b.messages.json", """
                {'agent':'lead','sessionId':'18_b','messages':[{'id':'1','role':'user','ts':$MILLIS,'content':'$REQUEST'},
                {'id':'2','role':'user','ts':1780000000000,'content':'Fork'}]}""");
        Events events = read();

        assertThat(events.turnEvents())
                .filteredOn(turn -> turn.role() == Role.HUMAN)
                .map(turn -> turn.session().nativeId() + "|" + turn.text())
                .containsExactly("17_a|" + Fixtures.REQUEST, "18_b|" + Fixtures.REQUEST, "18_b|Fork");
        assertThat(events.ofType(Event.Fork.class))
                .map(told -> told.session().nativeId() + "|" + told.time())
                .containsExactly("18_b|2026-03-01T00:00:00Z");
    }

    private Events readTask(Object... messages) {
        Sandbox.write(
                fixtures.home.resolve(".cline/data/tasks/1/api_conversation_history.json"),
                JsonText.write(List.of(messages)));
        return read();
    }

    @Test
    void eachCallOfAResponseGetsItsOwnResult() {
        Events events = readTask(
                message("assistant", SEVERAL_CALLS),
                message(
                        "user",
                        "[write_to_file for 'a.txt'] Result:\nSaved.\n[read_file] Result:\nThe user denied",
                        "[execute_command for 'make'] Result:",
                        "Command failed with exit code 2.",
                        "[write_to_file for 'b.txt'] Result:\nSaved."));

        assertThat(events.calls()).containsExactly("a.txt|ok", "make|error", "b.txt|ok");
        assertThat(events.written()).containsExactly("a.txt|one", "b.txt|two");
        assertThat(events.onlyInOrder()).containsExactly("make", "b.txt");
    }

    @Test
    void aCallThatWasNotRunWritesNothing() {
        Map<String, Object> unrun = Map.of(
                "type",
                "tool_use",
                "id",
                "c",
                "name",
                "write_to_file",
                "input",
                Map.of("path", "c.txt", "content", "three"));
        Events events = readTask(
                message("assistant", SEVERAL_CALLS),
                message(
                        "user",
                        "[write_to_file for 'a.txt'] Result:\nSaved.",
                        "Tool [execute_command] was not executed because a tool has already been used in this message."),
                Map.of("role", "assistant", "content", List.of(unrun)),
                message("user", "Skipping tool due to user rejecting a previous tool."));

        assertThat(events.calls()).containsExactly("a.txt|ok", "c.txt|refused");
    }

    private static Map<String, Object> response(String model, int prompt) {
        return Map.of(
                "role",
                "assistant",
                "content",
                "Done.",
                "modelInfo",
                Map.of("modelId", model),
                "metrics",
                Map.of("tokens", Map.of("prompt", prompt, "completion", 7, "cached", 20)));
    }

    @Test
    void aTasksTokensAreThoseOfItsResponsesUnlessItHadATotal() {
        assertThat(readTask(response("m", 10), response("m", 10), response("n", 5))
                        .tokens())
                .containsExactly("m|20|14|40", "n|5|7|20");

        fixtures.write(
                ".cline/data/state/taskHistory.json", "[{'id':'1','tokensIn':25,'tokensOut':21,'cacheReads':60}]");
        assertThat(read().tokens()).containsExactly("m|20|14|40", "n|5|7|20");
        assertThat(readAnew().tokens()).containsExactly("n|25|21|60");
    }
}
