package rekal.agents.copilot;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import rekal.agents.ReaderTestCase;
import rekal.capture.session.SessionRef;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.CopilotFiles;

class CopilotTest extends ReaderTestCase {
    private Path copilot(String events) {
        return fixtures.write(
                ".copilot/session-state/cop-1/events.jsonl",
                "{'type':'session.start','id':'0','timestamp':'$TIME','data':{'sessionId':'cop-1','context':{'cwd':'$ROOT'}}}\n"
                        + events);
    }

    @Test
    void countsOutputWithoutAShutdownAndTotalsOnce() {
        Path log = CopilotFiles.log(fixtures);
        assertThat(read().tokens()).containsExactly("m|0|7|0");

        fixtures.append(log, """
                {'type':'session.shutdown','id':'7','data':{'modelMetrics':{'m':{'usage':{'inputTokens':30,'outputTokens':7,'cacheReadTokens':20}}}}}
                {'type':'user.message','id':'8','agentId':'sub','data':{'content':'Count them','source':'agent-1'}}
                {'type':'session.shutdown','id':'9','data':{'modelMetrics':{'m':{'usage':{'inputTokens':45,'outputTokens':9,'cacheReadTokens':30}}}}}
                """);

        assertThat(read().turns()).hasSize(3).contains("assistant|Count them");
        assertThat(read().sessions())
                .filteredOn(SessionRef::isSubagent)
                .map(SessionRef::nativeId)
                .containsExactly("sub");
        assertThat(read().tokens()).containsExactly("m|15|9|30");
    }

    @Test
    void whatAHookAddsToAnOutputHidesNoFailureAndIsNoAnswer() {
        String guidance =
                "\\n\\nTool \\\"x\\\" succeeded. Additional guidance from postToolUse hooks:\\nMind the tests";
        copilot("""
                {'type':'tool.execution_start','id':'1','data':{'toolCallId':'a','toolName':'bash','arguments':{'command':'make'}}}
                {'type':'tool.execution_complete','id':'2','data':{'toolCallId':'a','success':true,'result':{'content':'no rule\\n<exited with exit code 2>MORE'}}}
                {'type':'tool.execution_start','id':'3','data':{'toolCallId':'b','toolName':'bash','arguments':{'command':'false'}}}
                {'type':'tool.execution_complete','id':'4','data':{'toolCallId':'b','success':true,'shellExecution':{'exitCode':1}}}
                {'type':'tool.execution_start','id':'5','data':{'toolCallId':'c','toolName':'ask_user','arguments':{'question':'Which?'}}}
                {'type':'tool.execution_complete','id':'6','data':{'toolCallId':'c','success':true,'result':{'content':'User selected: SQLiteMORE'}}}
                """.replace("MORE", guidance));

        assertThat(read().calls()).map(call -> call.contains("error")).containsExactly(true, true, false);
        assertThat(read().turns()).containsExactly("assistant|Which?", "human|SQLite");
    }

    @Test
    void aForksTotalsCountOnlyWhatItAdded() {
        Path log = fixtures.write(".copilot/session-state/fork/events.jsonl", """
                {'type':'session.start','id':'0','timestamp':'2026-03-01T12:00:00Z','data':{'sessionId':'fork','context':{'cwd':'$ROOT'}}}
                {'type':'user.message','id':'1','timestamp':'2026-03-01T10:00:00Z','data':{'content':'Go'}}
                {'type':'session.usage_record','id':'2','timestamp':'2026-03-01T10:00:01Z','data':{'usage':{'model':'m','inputTokens':100,'outputTokens':10}}}
                {'type':'session.shutdown','id':'3','timestamp':'2026-03-01T10:00:02Z','data':{'modelMetrics':{'m':{'usage':{'inputTokens':100,'outputTokens':10}}}}}
                """);
        read();
        fixtures.append(log, """
                {'type':'session.usage_record','id':'4','timestamp':'2026-03-01T11:00:00Z','data':{'usage':{'model':'m','inputTokens':200,'outputTokens':20}}}
                {'type':'session.usage_record','id':'5','timestamp':'2026-03-01T12:00:01Z','data':{'usage':{'model':'m','inputTokens':7,'outputTokens':3}}}
                {'type':'session.shutdown','id':'6','timestamp':'2026-03-01T12:00:02Z','data':{'modelMetrics':{'m':{'usage':{'inputTokens':307,'outputTokens':33}}}}}
                """);

        assertThat(read().tokens()).containsExactly("m|7|3|0");
    }

    @Test
    void anAnswerIsThePersonsAlsoWhenAReadingFallsInBetween() {
        Path log = copilot(
                "{'type':'tool.execution_start','id':'1','data':{'toolCallId':'t','toolName':'ask_user','arguments':{'question':'Which store?','choices':['SQLite']}}}\n");
        read();
        fixtures.append(
                log,
                "{'type':'tool.execution_complete','id':'2','data':{'toolCallId':'t','success':true,'result':{'content':'User selected: SQLite'}}}\n");

        assertThat(read().turns()).containsExactly("assistant|Which store?\n- SQLite", "human|SQLite");
    }

    @Test
    void whatAClientAddsIsNotThePersons() {
        copilot("""
                {'type':'user.message','id':'1','data':{'content':'Typed in Copilot'}}
                {'type':'user.message','id':'2','data':{'content':'A skill','source':'skill-style'}}
                {'type':'user.message','id':'3','data':{'content':'Go on','isAutopilotContinuation':true}}
                {'type':'user.message','id':'4','data':{'content':'A reminder','source':'schedule-1'}}
                """);

        assertThat(read().turns()).containsExactly("human|Typed in Copilot");
    }

    @Test
    void theTitleIsTheNameOfTheWorkspace() {
        Path log = copilot("{'type':'user.message','id':'1','data':{'content':'Choose a logger.'}}\n");
        Sandbox.write(log.resolveSibling("workspace.yaml"), "id: cop-1\nname: 'The logger''s choice'\n");

        assertThat(read().titles()).containsExactly("GENERATED|The logger's choice");
    }
}
