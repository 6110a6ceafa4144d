package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Timeline;

/** All commands agree on which line is which, however it was saved. */
class SameLineEverywhereTest extends InRepository {
    private static final String LINE = "maximum_attempts_per_webhook = read_setting('attempts', 12)";

    private static final String MARK = "\uFEFF";

    /** A file, what an agent wrote to it, what it has, and the number of that line. */
    private record Case(String file, String written, String saved, int line) {}

    private Timeline work;

    @BeforeEach
    void makeTheFirstCommit() {
        work = new Timeline(repository);
    }

    /** Captures, and returns the sessions behind a target. */
    private List<Json> sources(String target) {
        repository.checkpoint();
        return repository.json("why", target).get("sessions").items();
    }

    private List<String> why(String target) {
        return sources(target).stream()
                .map(session -> session.text("native_id"))
                .toList();
    }

    @Test
    void whyBlameAndTheReportAgree() {
        List<Case> cases = List.of(
                new Case("marked.py", "a" + LINE, MARK + "a" + LINE + "\n", 1),
                new Case("unmarked.py", MARK + "b" + LINE, "b" + LINE + "\n", 1),
                new Case("both.py", MARK + "c" + LINE, MARK + "c" + LINE + "\r\n", 1),
                new Case("windows.py", "d" + LINE + "\n", "d" + LINE + "\r\n", 1),
                new Case("formatted.py", "e" + LINE, "e" + LINE.replace('\'', '"') + "\n", 1),
                new Case("cells.ipynb", "f" + LINE, "{\"cells\": [{\n \"source\": [\n  \"f" + LINE + "\"\n ]}]}\n", 3));
        for (Case each : cases) {
            work.next(repository.claude())
                    .human("Please set " + each.file())
                    .edit(work.type(each.file(), each.saved()), each.written());
            work.commit("Set " + each.file());
        }
        // Another line below it changes how the notebook spells the first.
        work.type("cells.ipynb", cases.getLast().saved().replace(")\"", ")\\n\",\n  \"pass\""));
        work.commit("Go on");
        repository.checkpoint();

        for (Case each : cases) {
            Json why = repository.json("why", each.file() + ":" + each.line());
            assertThat(why.get("sessions").items()).as(each.file()).hasSize(1);
            assertThat(why.get("sessions").items().getFirst().toString())
                    .contains("\"state\":\"alive\",\"written\":1,\"alive\":1");
            assertThat(repository
                            .rekal("blame", "-L", each.line() + ",+1", each.file())
                            .out())
                    .contains("Please set " + each.file());
        }
        Json total = repository.json("report").get("total");
        assertThat(total.number("agent_lines")).isEqualTo(cases.size());
        assertThat(total.number("agent_lines_alive")).isEqualTo(cases.size());
    }

    @Test
    void aHookKnowsALineThatWasWrittenWithAMark() {
        String line = "static final Duration LIFETIME = Duration.ofSeconds(30);";
        String reason = "The LIFETIME duration of an AccountCache entry is 30 seconds, because a suspension must take"
                + " effect on every server quickly.";
        work.next(work.agentWrites("Cache.java", MARK + line)).assistant(reason);
        work.commit("Cache accounts");
        repository.checkpoint();
        repository.git("config", "rekal.background", "false");
        repository.variables.put("REKAL_HOOK_SECONDS", "600");
        String event = JsonText.write(Map.of(
                "session_id", "second",
                "cwd", repository.folder.toString(),
                "hook_event_name", "PreToolUse",
                "tool_name", "Edit",
                "tool_input",
                        Map.of("file_path", repository.folder + "/Cache.java", "old_string", line, "new_string", "")));

        assertThat(repository.answering(event, "hook", "--agent", "claude-code").out())
                .contains(reason);
    }

    @Test
    void aNameOnTheFirstLineIsFound() {
        String function = "def next_delay_for_webhook(attempt):\n    return min(600, 2 ** attempt)\n";
        ClaudeTranscript session = work.next(repository.claude())
                .human("Please cap the delay")
                .edit(work.type("retry.py", MARK + function), function);
        work.type("limits.py", MARK + "MAX_WEBHOOK_ATTEMPTS = 12\n");
        work.commit("Cap");

        assertThat(why("next_delay_for_webhook")).containsExactly(session.id);
        assertThat(repository.rekal("why", "MAX_WEBHOOK_ATTEMPTS").err()).contains("session for limits.py:1");
    }

    @Test
    void linesThatAFormatterBrokeOrJoinedAreStillAlive() {
        String written =
                "schedule_delivery(webhook_address, attempts_so_far)\nraise DeliveryFailed(\n  last_response_status)\n";
        work.agentWrites("retry.py", written);
        work.commit("Retry");
        work.type(
                "retry.py",
                "schedule_delivery(\n  webhook_address,\n  attempts_so_far,\n)\nraise DeliveryFailed(last_response_status)\n");
        work.commit("Format");

        assertThat(sources("retry.py:2").getFirst().toString()).contains("\"written\":3,\"alive\":3");
        assertThat(repository.json("report").get("total").number("agent_lines_alive"))
                .isEqualTo(3);
    }
}
