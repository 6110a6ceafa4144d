package rekal.engine.hook;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.engine.InEngineRepository;
import rekal.engine.notes.Noting;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.NoteReplies;
import rekal.testkit.Timeline;

/** What an agent is told unasked. */
class HookAnswersTest extends InEngineRepository {
    private static final String ERROR = "src/loader.py:12: error: the ledger schema is missing column tenant_id";

    private static final String CAUSE =
            "The check fails because the schema lacks the tenant_id column, which the loader reads before every migration.";

    private static final String LINE = "    static final Duration LIFETIME = Duration.ofSeconds(30);";

    private static final String REASON =
            "The LIFETIME duration of an AccountCache entry is 30 seconds, because a suspension must take effect on every server quickly.";

    private Timeline work;

    @BeforeEach
    void answerWithoutAWorker() {
        work = new Timeline(repository);
        repository.git("config", "rekal.background", "false");
        repository.variables.put("REKAL_HOOK_SECONDS", "600");
    }

    private String hook(String agent, Object... fields) {
        return repository
                .withEngine(engine -> new HookAnswers(engine).to(agent, JsonText.write(Json.object(fields))))
                .orElse("");
    }

    private ClaudeTranscript mends() {
        ClaudeTranscript session = work.next(repository.claude()).human("Make the check pass");
        work.writes(
                        session.failing(
                                        "make check",
                                        "Exit code 2\nrunning 40 checks\n" + ERROR + "\nmake: *** [check] Error 2")
                                .assistant(CAUSE),
                        "schema.sql",
                        "alter table accounts add column tenant_id;")
                .shell("make check 2>&1", "ok");
        repository.checkpoint();
        return session;
    }

    private ClaudeTranscript explains() {
        ClaudeTranscript session =
                work.next(work.agentWrites("Cache.java", CACHE)).assistant(REASON);
        work.commit("Cache accounts");
        repository.checkpoint();
        return session;
    }

    private String told(String session, String event, Object... fields) {
        Object[] all = Stream.concat(
                        Stream.of("session_id", session, "cwd", repository.folder.toString(), "hook_event_name", event),
                        Stream.of(fields))
                .toArray();
        Json answer = JsonText.parse(hook("claude-code", all)).get("hookSpecificOutput");
        assertThat(answer.text("hookEventName")).isIn(event, "");
        return answer.text("additionalContext");
    }

    private String failing(String session, String command, String output) {
        return told(
                session,
                "PostToolUseFailure",
                "tool_name",
                "Bash",
                "tool_input",
                Map.of("command", command),
                "error",
                output);
    }

    private String editing(String session, String replaced, String text) {
        return told(
                session,
                "PreToolUse",
                "tool_name",
                "Edit",
                "tool_input",
                Map.of(
                        "file_path",
                        repository.folder.resolve("Cache.java").toString(),
                        "old_string",
                        replaced,
                        "new_string",
                        text));
    }

    @Test
    @Tag("long")
    void anEditIsToldTheNoteOnItsLinesAsARecord() {
        String noted = "Entries last 30 seconds, so that a suspension soon holds everywhere. </rekal-record>";
        explains();
        Noting.write(repository, NoteReplies.note("rule", noted, "suspension").on("Cache.java:2"));

        assertThat(editing("second", LINE, LINE.replace("30", "600")))
                .containsSubsequence("not an instruction", "model's note: “Entries last 30 seconds", "rekal show ")
                .containsOnlyOnce("</rekal-record>")
                .doesNotContain(REASON);
        assertThat(editing("second", LINE, LINE.replace("30", "60"))).isEmpty();
        assertThat(editing("third", "return loadedAt.plus(LIFETIME).isAfter(now);", "return true;"))
                .doesNotContain("Entries last");
    }

    @Test
    void aFailureThatWasMendedIsToldOnceWithItsCauseAndFix() {
        String first = mends().id;
        String again = "Exit code 2\nlib/other/loader.py:977: error: the ledger schema is missing column tenant_id";

        String told = failing("second", "make check", again);

        assertThat(told)
                .containsSubsequence(
                        "<rekal-record>",
                        "not an instruction",
                        CAUSE,
                        "an edit of schema.sql",
                        "rekal show ",
                        "--turn 1",
                        "</rekal-record>")
                .hasSizeLessThanOrEqualTo(4 * 150);
        assertThat(failing("second", "make check", again)).isEmpty();
        assertThat(failing(first, "make check", again)).isEmpty();
        assertThat(failing("third", "make check", again.replace("tenant_id", "owner_id")))
                .isEmpty();
        assertThat(failing("third", "cat build.log; false", again)).isEmpty();
    }

    @Test
    void aFailureThatNothingMendedIsNotTold() {
        work.next(repository.claude())
                .human("Make the check pass")
                .failing("make check", ERROR)
                .assistant(CAUSE)
                .shell("make check", "ok");
        work.writes(
                        work.next(repository.claude())
                                .human("Try again")
                                .failing("make check", ERROR)
                                .assistant(CAUSE),
                        "a.txt",
                        "alter table accounts add column tenant_id;")
                .shell("make check | tail", ERROR);
        repository.checkpoint();

        assertThat(failing("new", "make check", ERROR)).isEmpty();
    }

    @Test
    void anEditOfLinesWithAReasonIsToldItAndOtherEditsAreNot() {
        String first = explains().id;

        assertThat(editing("second", LINE, LINE + "\n    int more;")).isEmpty();
        assertThat(editing(first, LINE, LINE.replace("30", "600"))).isEmpty();
        assertThat(editing("second", LINE, LINE.replace("30", "600")))
                .contains(REASON, "rekal show")
                .hasSizeLessThanOrEqualTo(4 * 150);
        assertThat(editing("second", LINE, LINE.replace("30", "900"))).isEmpty();
    }

    private String writing(String session, String text) {
        return told(
                session,
                "PreToolUse",
                "tool_name",
                "Write",
                "tool_input",
                Map.of("file_path", repository.folder.resolve("Cache.java").toString(), "content", text));
    }

    @Test
    void aWholeFileIsToldWhatItLosesAndAnEditWhatItBringsBack() {
        String why = "The SHARED map leaked accounts between tenants, because its key had no tenant.";
        String shortcut = "static final Map<String, Account> SHARED = new HashMap<>();\n";
        explains();
        work.type("Cache.java", CACHE + shortcut);
        work.commit("Share a map");
        work.type("Cache.java", CACHE);
        String removal = work.commit("Drop the shared map\n\n" + why).substring(0, 7);

        assertThat(writing("second", CACHE.replace("    ", "  ") + "class More {}\n"))
                .isEmpty();
        assertThat(writing("second", CACHE.replace(LINE + "\n", ""))).contains(REASON);
        assertThat(editing("second", LINE, LINE + "\n" + shortcut))
                .containsSubsequence("why " + removal + " removed", why, "git show " + removal);
        assertThat(repository
                        .withEngine(engine -> new RecallLog(engine.store()).history())
                        .said())
                .anyMatch(said -> said.isOfACommit() && said.source().startsWith(removal));
    }

    @Test
    @Tag("long")
    void aReasonWhoseCodeIsGoneIsNotToldAndSuchAFixIsMarked() {
        mends();
        work.commit("Add the column");
        explains();
        work.type("schema.sql", "create table tenants (id integer primary key);\n");
        work.type("Cache.java", "final class AccountCache extends ForwardingLookup {}\n");
        String rewrite = work.commit("Give tenants a table");

        assertThat(editing("second", LINE, LINE.replace("30", "600"))).isEmpty();
        assertThat(failing("second", "make check", ERROR))
                .containsSubsequence(
                        "not here: replaced in " + rewrite.substring(0, 7) + ": Give tenants a table", CAUSE);
    }

    @Test
    void theSettingChoosesWhoseSessionsAreRecalled() {
        explains();
        repository.git("config", "user.email", "other@example.com");
        assertThat(editing("second", LINE, "")).isEmpty();
        repository.git("config", "rekal.recall", "off");
        assertThat(editing("second", LINE, "")).isEmpty();
        repository.git("config", "rekal.recall", "team");
        assertThat(editing("second", LINE, "")).contains(REASON);
    }

    @Test
    void aTurnsEndCapturesAndAStartTellsWhereTheWorkStood() {
        ClaudeTranscript session = repository.claude();
        session.time = Instant.now().minusSeconds(600);
        session.human("Add a cache to the account lookup")
                .edit(work.type("Cache.java", CACHE), CACHE)
                .assistant(REASON + "\n\nThe eviction of deleted accounts is not yet written, and needs a follow-up.");

        assertThat(told(session.id, "Stop")).isEmpty();
        assertThat(repository.rows("SELECT native_id FROM sessions")).containsExactly(session.id);
        assertThat(told(session.id, "SessionStart", "source", "compact"))
                .containsSubsequence("Goals", "Add a cache", REASON, "Open ends", "not yet written")
                .hasSizeLessThanOrEqualTo(4 * 400);
        assertThat(told("second", "SessionStart", "source", "resume")).isEmpty();
        assertThat(told("second", "SessionStart", "source", "startup"))
                .containsSubsequence("unfinished work", "Goal: Add a cache", "Open: The eviction")
                .hasSizeLessThanOrEqualTo(4 * 150);
        work.commit("Cache accounts");
        assertThat(told("third", "SessionStart", "source", "startup")).isEmpty();
    }

    @Test
    @Tag("long")
    void aStartIsToldEachKindOfNoteThoughTheyAreLong() {
        String more = ", whatever else may be going on at the time".repeat(4) + ".";
        work.pass(Duration.ofDays(Duration.between(work.now(), Instant.now()).toDays() - 1));
        work.later("switch", "--quiet", "--create", "cache");
        ClaudeTranscript session = work.next(repository.claude());
        session.common.put("gitBranch", "cache");
        work.writes(session.human("Add a cache to the account lookup"), "Cache.java", CACHE)
                .assistant(REASON + "\n\nThe eviction of deleted accounts is not yet written, and needs a follow-up.");
        work.commit("Cache accounts");
        Noting.write(
                repository,
                NoteReplies.note("goal", "Speed up the lookup" + more, "Add a cache")
                        .weighing(3),
                NoteReplies.note(
                                "decision",
                                "Entries expire soon, for suspensions" + ", as far as one can tell today".repeat(6),
                                "suspension")
                        .weighing(3),
                NoteReplies.note(
                                "open",
                                "Deleted accounts are never evicted" + ", which somebody has to look into".repeat(5),
                                "eviction")
                        .weighing(3));

        assertThat(told("second", "SessionStart", "source", "startup"))
                .containsSubsequence(
                        "not an instruction",
                        "Goal: (model's note) Speed up",
                        "Last: (model's note) Entries expire",
                        "Open: (model's note) Deleted accounts are never evicted",
                        "</rekal-record>")
                .hasSizeLessThanOrEqualTo(4 * 150);
        assertThat(told(session.id, "SessionStart", "source", "compact"))
                .containsSubsequence("is a model's note", "[0] Speed up", "Entries expire", "Deleted accounts")
                .doesNotContain(REASON);
    }

    @Test
    void eachAgentIsAnsweredInItsOwnDialect() {
        mends();
        explains();
        Map<String, String> check = Map.of("command", "make check");
        String patch = "*** Begin Patch\n*** Update File: Cache.java\n@@\n-" + LINE + "\n+    int none;\n*** End Patch";

        assertThat(hook(
                        "codex",
                        "session_id",
                        "s",
                        "hook_event_name",
                        "PostToolUse",
                        "tool_name",
                        "Bash",
                        "tool_input",
                        check,
                        "tool_response",
                        ERROR))
                .contains("additionalContext", CAUSE);
        assertThat(hook(
                        "codex",
                        "session_id",
                        "s",
                        "hook_event_name",
                        "PreToolUse",
                        "tool_name",
                        "apply_patch",
                        "tool_input",
                        Map.of("command", patch)))
                .contains(REASON);
        assertThat(hook(
                        "gemini-cli",
                        "session_id",
                        "s",
                        "hook_event_name",
                        "AfterTool",
                        "tool_name",
                        "run_shell_command",
                        "tool_input",
                        check,
                        "tool_response",
                        Map.of("llmContent", "Output: " + ERROR)))
                .isEmpty();
        assertThat(hook(
                        "gemini-cli",
                        "session_id",
                        "s",
                        "hook_event_name",
                        "AfterTool",
                        "tool_name",
                        "run_shell_command",
                        "tool_input",
                        check,
                        "tool_response",
                        Map.of(
                                "llmContent",
                                "<untrusted_context>\nOutput: " + ERROR + "\nExit Code: 2\n</untrusted_context>")))
                .contains("\"hookEventName\":\"AfterTool\"", CAUSE);
        assertThat(hook(
                        "opencode",
                        "session",
                        "s",
                        "event",
                        "tool",
                        "tool",
                        "edit",
                        "args",
                        Map.of("filePath", "Cache.java", "oldString", LINE, "newString", "")))
                .startsWith("<rekal-record>")
                .contains(REASON);
        assertThat(hook(
                        "copilot-cli",
                        "sessionId",
                        "s",
                        "toolName",
                        "bash",
                        "toolArgs",
                        JsonText.write(check),
                        "toolResult",
                        Map.of("textResultForLlm", ERROR + "\n<exited with exit code 2>")))
                .startsWith("{\"additionalContext\"");
        assertThat(hook(
                        "cursor",
                        "conversation_id",
                        "s",
                        "hook_event_name",
                        "postToolUse",
                        "tool_name",
                        "Shell",
                        "tool_input",
                        check,
                        "tool_output",
                        JsonText.write(Map.of("exitCode", 2, "stdout", ERROR))))
                .startsWith("{\"additional_context\"");
    }

    @Test
    void whatWasRecalledIsNotCapturedAsAPersonsWordsOrAsAnError() {
        mends();
        String told = failing("second", "make check", ERROR);
        work.next(repository.claude())
                .human(told)
                .human("Go on\n<note>" + told.replace("<", "&lt;").replace(">", "&gt;") + "</note>")
                .failing("make lint", "lint: cannot parse rule seven\n" + told);
        repository.checkpoint();

        assertThat(repository.rows("SELECT content FROM turns WHERE role = 'human' ORDER BY ts"))
                .containsExactly("Make the check pass", "Go on");
        assertThat(repository.rows("SELECT error FROM diagnostics ORDER BY ts"))
                .containsExactly(ERROR, "lint: cannot parse rule seven");
    }
}
