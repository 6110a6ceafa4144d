package rekal.agents.gemini;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;
import rekal.capture.reader.Findings;
import rekal.capture.reader.KeptOutput;
import rekal.capture.reader.Position;
import rekal.capture.session.Event;
import rekal.testkit.transcripts.Fixtures;
import rekal.testkit.transcripts.GeminiFiles;

class GeminiTest extends ReaderTestCase {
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

    @Test
    void tellsEachTurnOnceThroughTwinsCompactionsAndRewinds() {
        GeminiFiles.chatObject(fixtures);
        Path log = GeminiFiles.log(fixtures);
        assertThat(read().turns()).isEqualTo(Fixtures.TURNS);
        assertThat(read().tokens()).containsExactly("m|10|7|20");

        fixtures.append(log, """
                {'$set':{'messages':[{'id':'s','type':'user','content':[{'text':'<state_snapshot>capped</state_snapshot>'}]},\
                {'id':'n1','type':'user','content':[{'text':'$REQUEST'}]},{'id':'n2','type':'gemini','content':[{'text':'$ANSWER'}],'tokens':{'output':5}}]}}
                {'id':'u2','type':'user','content':'wrong'}
                {'$rewindTo':'u2'}
                {'id':'u3','type':'user','content':'$REQUEST'}
                """);

        Events events = read();
        assertThat(events.turns())
                .hasSize(5)
                .startsWith(Fixtures.TURNS.toArray(String[]::new))
                .endsWith(
                        "summary|<state_snapshot>capped</state_snapshot>", "human|wrong", "human|" + Fixtures.REQUEST);
        assertThat(events.undone()).containsExactly("wrong");
        assertThat(events.tokens()).containsExactly("m|10|7|20");
    }

    @Test
    void goesBackToAMessageThatACompactionRepeated() {
        fixtures.append(GeminiFiles.log(fixtures), """
                {'id':'u2','type':'user','content':'wrong'}
                {'$set':{'messages':[{'id':'n1','type':'user','content':'$REQUEST'},{'id':'n2','type':'user','content':'wrong'}]}}
                {'$rewindTo':'n2'}
                """);
        assertThat(read().undone()).containsExactly("wrong");
    }

    @Test
    void answersAndAPlansRejectionAreThePersons() {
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

        assertThat(read().turns()).containsExactly("assistant|Which store?", "human|SQLite", "human|Keep it small");
        assertThat(read().calls()).containsExactly("ask_user|ok", "exit_plan_mode|refused", "notes|ok");
    }

    @Test
    void aChatIsAPersonsIfItsPromptsWereLogged() {
        for (String id : List.of("headless", "interactive")) {
            gemini(
                    id,
                    "{'id':'u','type':'user','content':[{'text':'<hook_context>Notes.</hook_context>\\n\\nBe " + id
                            + "'}]}");
        }
        fixtures.write(
                ".gemini/tmp/repo/logs.json", "[{'sessionId':'interactive','type':'user','message':'Be interactive'}]");
        assertThat(read().turnEvents())
                .map(Event.Turn::text, turn -> turn.session().headless())
                .containsExactly(tuple("Be headless", true), tuple("Be interactive", false));
    }

    @Test
    void aCommandEndsAsItsOutputSays() {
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
        Events events = read();

        assertThat(events.calls()).containsExactly("git commit -m No|error", "sleep 9|error", "cat log|ok", "ls|ok");
        assertThat(events.errors()).startsWith("git commit -m No|lint says no");
        assertThat(events.commits()).isEmpty();
    }

    @Test
    void whatAHookAddsToACommandHidesNoFailure() {
        gemini(
                "gem-1",
                geminiCall(
                        "a",
                        "run_shell_command",
                        "{'command':'make check'}",
                        "Output: error: no rule for check\\nExit Code: 2\\n\\n<hook_context>&lt;rekal-record&gt;error: it was mended&lt;/rekal-record&gt;</hook_context>"));
        Events events = read();

        assertThat(events.calls()).containsExactly("make check|error");
        String output = events.ofType(Event.ToolResult.class).getFirst().error();
        assertThat(KeptOutput.of("make check", output, UnaryOperator.identity()).diagnostics())
                .containsExactly("error: no rule for check");
    }

    @Test
    void aChatWhoseMessagesAreUnderAnotherKeyIsOfAnUnknownFormat() throws IOException {
        Path file = fixtures.write(
                ".gemini/tmp/repo/chats/session-1.json",
                "{'sessionId':'g','turns':[{'type':'user','content':'Cap it'}]}");
        Findings findings = new Findings();
        findings.add(file, "");

        Position end = new Gemini().read(findings.files().getFirst(), Position.START, _ -> {});

        assertThat(end.isUnknown()).isTrue();
    }
}
