package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.session.Hashes;
import rekal.testkit.CodexRollout;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** A person's turn holds only what a person typed, and an outcome is what the agent recorded. */
class MisreadsTest extends InRepository {
    private Fixtures fixtures;

    @BeforeEach
    void makeFixtures() {
        fixtures = new Fixtures(repository);
    }

    private void gemini(String id, String... messages) {
        fixtures.write(".gemini/tmp/repo/.project_root", "$ROOT");
        fixtures.write(
                ".gemini/tmp/repo/chats/" + id + ".jsonl",
                "{'sessionId':'" + id + "','projectHash':'x','startTime':'$TIME'}\n" + String.join("\n", messages)
                        + "\n");
    }

    private static String geminiCall(String id, String tool, String arguments, String output) {
        return "{'id':'%s','type':'gemini','content':'','toolCalls':[{'id':'%1$s','name':'%s','args':%s,'status':'success','result':[{'functionResponse':{'response':{'output':'%s'}}}]}]}"
                .formatted(id, tool, arguments, output);
    }

    private Path copilot(String events) {
        return fixtures.write(
                ".copilot/session-state/cop-1/events.jsonl",
                "{'type':'session.start','id':'0','timestamp':'$TIME','data':{'sessionId':'cop-1','context':{'cwd':'$ROOT'}}}\n"
                        + events);
    }

    private List<String> calls() {
        return repository.rows("SELECT coalesce(path, cmd_prefix, tool), outcome FROM tool_calls ORDER BY call_order");
    }

    private static Map<String, Object> added(Path file, String line) {
        return object(file.toString(), object("type", "add", "content", line + "\n"));
    }

    @Test
    void codexsQuestionsAndAnswersAreTurnsUnlessTheAnswerIsSecret() {
        repository
                .codex()
                .meta()
                .turn()
                .function(
                        "request_user_input",
                        object(
                                "questions",
                                List.of(
                                        object(
                                                "id",
                                                "db",
                                                "question",
                                                "Which store?",
                                                "options",
                                                List.of(object("label", "SQLite"))),
                                        object("id", "pin", "question", "The PIN?", "isSecret", true))),
                        "{\"answers\":{\"db\":{\"answers\":[\"SQLite\",\"user_note: no server to run\"]},\"pin\":{\"answers\":[\"kingfisher\"]}}}");

        assertThat(repository.capturedTurns())
                .containsExactly("assistant|Which store?\n- SQLite\nThe PIN?", "human|SQLite\nno server to run");
    }

    @Test
    void aQuestionThatAnEarlierReleasePassedOverIsNotAppendedToALaterExchange() {
        CodexRollout rollout = repository
                .codex()
                .meta()
                .turn()
                .function("unknown_then", object("question", "Which store?"), "User responded: SQLite")
                .turn()
                .exchange("Next task.", "Done.");
        repository.checkpoint();

        Sandbox.write(rollout.file, Sandbox.read(rollout.file).replace("unknown_then", "request_user_input"));

        assertThat(repository.capturedTurns()).containsExactly("human|Next task.", "assistant|Done.");
    }

    @Test
    void geminisAnswersAndItsPlansRejectionAreThePersons() {
        gemini(
                "gem-1",
                geminiCall(
                        "a",
                        "ask_user",
                        "{'questions':[{'question':'Which store?'}]}",
                        "{\\'answers\\':{\\'0\\':\\'SQLite\\'}}"),
                geminiCall(
                        "b",
                        "exit_plan_mode",
                        "{}",
                        "Plan rejected. User feedback: Keep it small\\n\\nThe plan is stored at: /plans/a.md\\nRevise the plan."),
                geminiCall("c", "read_file", "{'file_path':'notes'}", "User feedback: this is a file"));

        assertThat(repository.capturedTurns())
                .containsExactly("assistant|Which store?", "human|SQLite", "human|Keep it small");
        assertThat(calls()).containsExactly("ask_user|ok", "exit_plan_mode|refused", "notes|ok");
    }

    @Test
    void copilotsAnswerIsThePersonsAlsoWhenACaptureFallsInBetween() {
        Path log = copilot(
                "{'type':'tool.execution_start','id':'1','data':{'toolCallId':'t','toolName':'ask_user','arguments':{'question':'Which store?','choices':['SQLite']}}}\n");
        repository.checkpoint();
        fixtures.append(
                log,
                "{'type':'tool.execution_complete','id':'2','data':{'toolCallId':'t','success':true,'result':{'content':'User selected: SQLite'}}}\n");

        assertThat(repository.capturedTurns()).containsExactly("assistant|Which store?\n- SQLite", "human|SQLite");
    }

    @Test
    void aHeadlessOpenCodeRunIsAnAgentsWithItsPromptAsTypedAndTheBranchAtCapture() {
        repository.git("switch", "--quiet", "--create", "topic");
        fixtures.openCode();
        fixtures.database(Fixtures.OPENCODE_FILE, """
                ALTER TABLE session ADD COLUMN permission TEXT;
                UPDATE session SET permission = `[{'permission':'question','pattern':'*','action':'deny'}]`;
                UPDATE part SET data = `{'type':'text','text':'\\'Say \\\\\\'hi\\\\\\' twice\\' now\\nand \\'piped text\\''}` WHERE id = `p1`;
                UPDATE part SET data = `{'type':'tool','tool':'question','callID':'q','state':{'status':'completed','input':{'questions':[{'question':'Where?'}]},'output':'x','metadata':{'answers':[['In the log']]}}}` WHERE id = `p2`;
                """);

        assertThat(repository.capturedTurns())
                .containsExactly(
                        "human|Say \"hi\" twice now\nand \"piped text\"",
                        "assistant|Where?",
                        "human|In the log",
                        "assistant|" + Fixtures.ANSWER);
        assertThat(repository.rows("SELECT actor_type, branch FROM sessions")).containsExactly("agent|topic");
    }

    @Test
    void aGeminiChatIsAPersonsIfItsPromptsWereLogged() {
        for (String id : List.of("headless", "interactive")) {
            gemini(
                    id,
                    "{'id':'u','type':'user','content':[{'text':'<hook_context>Notes.</hook_context>\\n\\nBe " + id
                            + "'}]}");
        }
        fixtures.write(
                ".gemini/tmp/repo/logs.json", "[{'sessionId':'interactive','type':'user','message':'Be interactive'}]");
        repository.checkpoint();

        assertThat(repository.rows("SELECT title, actor_type, branch FROM sessions ORDER BY 1"))
                .containsExactly("Be headless|agent|main", "Be interactive|human|main");
    }

    @Test
    void whatAClientAddsIsNotThePersons() {
        copilot("""
                {'type':'user.message','id':'1','data':{'content':'Typed in Copilot'}}
                {'type':'user.message','id':'2','data':{'content':'A skill','source':'skill-style'}}
                {'type':'user.message','id':'3','data':{'content':'Go on','isAutopilotContinuation':true}}
                {'type':'user.message','id':'4','data':{'content':'A reminder','source':'schedule-1'}}
                """);
        repository
                .codex()
                .meta()
                .turn()
                .message("user", "<current_time_reminder>noon</current_time_reminder>")
                .message(
                        "user",
                        "# Context from my IDE setup:\n\n## Active selection:\nx = 1\n\n## My request:\nTyped in Codex");
        repository
                .claude()
                .human(
                        "<ide_selection kind=\"x\">\nInjected\n</ide_selection>\nTyped in Claude\n\n<system-reminder>Injected</system-reminder>");

        assertThat(repository.capturedTurns())
                .containsExactlyInAnyOrder("human|Typed in Copilot", "human|Typed in Codex", "human|Typed in Claude");
    }

    @Test
    void markupThatAPersonPastedStays() {
        List<String> typed = List.of(
                "<div>\nx\n</div>\nWhy is this off?",
                "<date-picker>\n</date-picker>\nis blank",
                "<a_b>x</a_b> is not parsed",
                "Fix this:\n<build_type>\nx\n</build_type>",
                "Why\n```\n<hook_context>x</hook_context>\n```",
                "<task_description>\nAdd a cache\n</task_description>");
        CodexRollout rollout = repository.codex().meta().turn();
        typed.forEach(text -> rollout.message("user", text));

        assertThat(repository.capturedTurns())
                .isEqualTo(typed.stream().map(text -> "human|" + text).toList());
    }

    @Test
    void theEditsOfAScriptAreThoseThatCodexRecorded() {
        Path folder = repository.folder;
        CodexRollout rollout = repository.codex().meta().turn().message("user", "Write them.");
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
        repository.checkpoint();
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
        repository.checkpoint();

        assertThat(calls())
                .containsExactly("shown.py|ok", "declined.py|refused", "never.py|error", "old.py|ok", "new.py|ok");
        assertThat(repository.rows("SELECT path, line_hash FROM written_lines WHERE outcome = 'ok'"))
                .containsExactlyInAnyOrder("shown.py|" + Hashes.line("x = 7"), "new.py|" + Hashes.line("a = 2"));
    }

    @Test
    void aCommandInAScriptEndsAsItsItemSays() {
        CodexRollout rollout = repository
                .codex()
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
        repository.checkpoint();

        assertThat(calls()).containsExactly("git commit -m Refused|error", "git commit -m Made|ok", "make|error");
        assertThat(repository.rows("SELECT printed_hash, subject FROM session_commits"))
                .containsExactly("1234567|Made");
    }

    @Test
    void geminisCommandEndsAsItsOutputSays() {
        String wrapped = "<untrusted_context>\\nOutput: %s\\nProcess Group PGID: 7\\n</untrusted_context>";
        gemini(
                "gem-1",
                geminiCall(
                        "a",
                        "run_shell_command",
                        "{'command':'git commit -m No'}",
                        wrapped.formatted("lint says no\\nExit Code: 1")),
                geminiCall(
                        "b", "run_shell_command", "{'command':'sleep 9'}", wrapped.formatted("(empty)\\nSignal: 15")),
                geminiCall(
                        "c",
                        "run_shell_command",
                        "{'command':'cat log'}",
                        wrapped.formatted("Exit Code: 1\\nwas logged")),
                geminiCall(
                        "d",
                        "run_shell_command",
                        "{'command':'ls'}",
                        "Output: a\\nError: (none)\\nExit Code: 0\\nSignal: (none)"));
        repository.checkpoint();

        assertThat(calls()).containsExactly("git commit -m No|error", "sleep 9|error", "cat log|ok", "ls|ok");
        assertThat(repository.rows("SELECT error FROM tool_calls WHERE call_order = 0"))
                .containsExactly("lint says no");
        assertThat(repository.rows("FROM session_commits")).isEmpty();
    }

    @Test
    void whatAHookAddsToGeminisCommandHidesNoFailure() {
        gemini(
                "gem-1",
                geminiCall(
                        "a",
                        "run_shell_command",
                        "{'command':'make check'}",
                        "Output: error: no rule for check\\nExit Code: 2\\n\\n<hook_context>&lt;rekal-record&gt;error: it was mended&lt;/rekal-record&gt;</hook_context>"));
        repository.checkpoint();

        assertThat(calls()).containsExactly("make check|error");
        assertThat(repository.rows("SELECT error FROM diagnostics")).containsExactly("error: no rule for check");
    }

    @Test
    void anAdvisorsTokensAreItsOwnModels() {
        List<Object> iterations = List.of(
                object("type", "message", "output_tokens", 10),
                object("type", "advisor_message", "model", "large", "input_tokens", 900, "output_tokens", 50));
        repository
                .claude()
                .human("Ask the advisor.")
                .record(
                        "assistant",
                        object(
                                "message",
                                object(
                                        "id",
                                        "msg_1",
                                        "model",
                                        "small",
                                        "content",
                                        "Asked.",
                                        "usage",
                                        object("input_tokens", 4, "output_tokens", 10, "iterations", iterations))));
        repository.checkpoint();

        assertThat(repository.rows("SELECT model, input_tokens, output_tokens FROM token_usage ORDER BY 1"))
                .containsExactly("large|900|50", "small|4|10");
    }

    @Test
    void aTitleThatIsKeptBesideTheTranscriptCountsAlsoWhenOnlyItChanges() throws IOException {
        CodexRollout rollout = repository.codex().meta().turn().exchange("Add up the rows.", "Done.");
        Files.setLastModifiedTime(rollout.file, FileTime.fromMillis(0));
        Path log = copilot("{'type':'user.message','id':'1','data':{'content':'Choose a logger.'}}\n");
        Sandbox.write(log.resolveSibling("workspace.yaml"), "id: cop-1\nname: 'The logger''s choice'\n");
        repository.checkpoint();
        String entry = "{'id':'" + rollout.id + "','thread_name':'%s'}\n";
        fixtures.write(".codex/session_index.jsonl", entry.formatted("First name") + entry.formatted("Totals"));
        repository.checkpoint();

        assertThat(repository.rows("SELECT title FROM sessions ORDER BY source"))
                .containsExactly("Totals", "The logger's choice");
    }

    @Test
    void anImportKeepsEachMessageAndTimeOrNamesIt() {
        Output json = repository.answering("""
                [{"role": "customer", "content": "It is slow.", "timestamp": "March 4, 2026 10:15 AM"},
                 {"role": "assistant", "content": "Since when?", "timestamp": "24.03.2026 22:16"},
                 {"role": "moderator", "content": "Be brief."},
                 {"role": "user", "content": "Since today.", "timestamp": "03/04/2026 10:17"}]""", "import", "-").succeeded();
        Output text = repository
                .answering("Support\nCaller: It is slow.\nAssistant: Since when?\n", "import", "-")
                .succeeded();

        assertThat(repository.rows(
                        "SELECT role, ts FROM turns WHERE ts IS NOT NULL AND turn_index < 2 ORDER BY turn_index"))
                .containsExactly("human|2026-03-04T10:15:00.000Z", "assistant|2026-03-24T22:16:00.000Z");
        assertThat(json.err()).contains("'moderator'", "'03/04/2026 10:17'");
        assertThat(text.err()).contains("'Caller:'");
    }
}
