package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.json.JsonText;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Timeline;

class HookCommandTest extends InRepository {
    private static final String CODE = "delay = min(delay, thirtySeconds);";
    private static final String ERROR = "src/loader.py:12: error: the ledger schema is missing column tenant_id";

    private static final String CAUSE =
            "The check fails because the schema lacks the tenant_id column, which the loader reads before every migration.";

    private Timeline work;

    @BeforeEach
    void answerWithoutAWorker() {
        work = new Timeline(repository);
        repository.git("config", "rekal.background", "false");
        repository.variables.put("REKAL_HOOK_SECONDS", "600");
    }

    private ClaudeTranscript mends() {
        ClaudeTranscript session = work.next(repository.claude()).human("Make the check pass");
        work.writes(
                        session.failing(
                                        "make check",
                                        "Exit code 2\nrunning 40 checks\n" + ERROR + "\nmake: *** [check] Error 2")
                                .assistant(CAUSE),
                        "schema.sql",
                        CODE)
                .shell("make check 2>&1", "ok");
        repository.checkpoint();
        return session;
    }

    @Test
    void itPrintsTheAnswerAloneAndStatusListsIt() {
        mends();
        String event = JsonText.write(Map.of(
                "session_id", "second",
                "hook_event_name", "PostToolUseFailure",
                "tool_name", "Bash",
                "tool_input", Map.of("command", "make check"),
                "error", ERROR));

        Output output =
                repository.answering(event, "hook", "--agent", "claude-code").succeeded();

        assertThat(JsonText.parse(output.out()).get("hookSpecificOutput").text("additionalContext"))
                .contains(CAUSE);
        assertThat(output.err()).isEmpty();
        assertThat(repository.answering(event, "hook", "--agent", "claude-code"))
                .isEqualTo(new Output(0, "", ""));
        assertThat(repository.rekal("status").out())
                .contains("hooks last fired", "to claude-code, how a failure was mended: rekal show");
        repository.git("config", "rekal.recall", "everyone");
        assertThat(repository.rekal("status").out()).contains("own, team or off");
    }

    @Test
    void anAgentMayBeNamedByTheStartOfItsName() {
        for (String agent : List.of("gemini", "copilot")) {
            assertThat(repository.answering("{}", "hook", "--agent", agent)).isEqualTo(new Output(0, "", ""));
        }
    }

    @Test
    void whateverGoesWrongItExitsWithZeroAndPrintsNothing() {
        for (List<String> arguments :
                List.of(List.of("hook"), List.of("hook", "--agent", "nobody"), List.of("hook", "--agent", "codex"))) {
            Output output = repository.answering("not JSON", arguments.toArray(String[]::new));
            assertThat(output.exitCode()).isZero();
            assertThat(output.out()).isEmpty();
            assertThat(output.err()).isNotEmpty();
        }
    }
}
