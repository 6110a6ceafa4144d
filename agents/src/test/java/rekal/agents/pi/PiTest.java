package rekal.agents.pi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;
import rekal.capture.session.Event;
import rekal.capture.session.Role;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.Fixtures;
import rekal.testkit.transcripts.PiFiles;

class PiTest extends ReaderTestCase {
    @Test
    void leavesOutAttachedFilesAndTakesBackAFirstPrompt() {
        fixtures.write(".pi/agent/sessions/x/1_p.jsonl", """
                {'type':'session','id':'p','timestamp':'$TIME','cwd':'$ROOT'}
                {'type':'message','id':'a','parentId':null,'message':{'role':'user','content':'first try'}}
                {'type':'message','id':'b','parentId':'a','message':{'role':'assistant','content':'first answer'}}
                {'type':'message','id':'c','parentId':null,'message':{'role':'user','content':'<file name=\\'/a.xml\\'>\\n\
                  <file>app.log</file>\\n</file>\\nswordfish\\n</file>\\n<file name=\\'/b.png\\'></file>\\nreview this'}}
                """);

        Events events = read();
        assertThat(events.turns()).containsExactly("human|first try", "assistant|first answer", "human|review this");
        assertThat(events.live()).containsExactly("review this");
        assertThat(events.undone()).containsExactly("first try", "first answer");
    }

    @Test
    void aForkTellsAllItsTurnsAndWhenItWasMade() {
        Path original = PiFiles.log(fixtures).file();
        String entries = Sandbox.read(original).split("\n", 2)[1];
        Path fork = fixtures.write(
                ".pi/agent/sessions/--repo--/2_pi-2.jsonl",
                "{'type':'session','id':'pi-2','timestamp':'2026-03-01T00:00:00Z','cwd':'$ROOT','parentSession':'"
                        + original + "'}\n" + entries);
        fixtures.append(
                fork,
                "{'type':'message','timestamp':'2026-03-01T00:00:01Z','message':{'role':'user','content':'Fork'}}\n");

        Events events = read();

        assertThat(events.turnEvents())
                .filteredOn(turn -> turn.role() == Role.HUMAN)
                .map(turn -> turn.session().nativeId() + "|" + turn.text())
                .containsExactly("pi-1|" + Fixtures.REQUEST, "pi-2|" + Fixtures.REQUEST, "pi-2|Fork");
        assertThat(events.ofType(Event.Fork.class))
                .map(told -> told.session().nativeId() + "|" + told.time())
                .containsExactly("pi-2|2026-03-01T00:00:00Z");
    }

    @Test
    void anEntryOnAnEarlierBranchMakesThatBranchLive() {
        Path log = fixtures.write(".pi/agent/sessions/x/1_p.jsonl", """
                {'type':'session','id':'p','cwd':'$ROOT'}
                {'type':'message','id':'a','message':{'role':'user','content':'first'}}
                {'type':'message','id':'b','message':{'role':'user','content':'second'}}
                """);
        assertThat(read().undone()).containsExactly("first");

        fixtures.append(log, "{'type':'model_change','id':'c','parentId':'a'}\n");
        Events events = read();
        assertThat(events.live()).containsExactly("first");
        assertThat(events.undone()).containsExactly("second");
    }

    @Test
    void theCallsOfAScriptAreReadFromItsResult() {
        fixtures.write(".pi/agent/sessions/x/1_p.jsonl", """
                {'type':'session','id':'p','cwd':'$ROOT'}
                {'type':'message','message':{'role':'assistant','content':[{'type':'toolCall','id':'c','name':'codemode','arguments':{'code':'x'}}]}}
                {'type':'message','message':{'role':'toolResult','toolCallId':'c','content':'swordfish','usage':{'input':3,'output':2},\
                'nestedCalls':{'complete':false,'calls':[\
                {'id':'c/1','name':'write','status':'ok','arguments':{'path':'a.txt','content':'one'}},\
                {'id':'c/2','name':'edit','status':'ok','arguments':{'path':'b.txt','edits':[{'oldText':'x','newText':'two'}]}},\
                {'id':'c/3','name':'edit','status':'error','error':'No match','arguments':{'path':'c.txt','edits':[{'newText':'three'}]}},\
                {'id':'c/4','name':'bash','status':'ok','arguments':{'command':'git commit -m Add'}},\
                {'id':'c/5','name':'write','status':'ok','argumentsBytes':9000},\
                {'id':'c/6','name':'bash','status':'unfinished','arguments':{'command':'make'}}]}}}
                """);

        Events events = read();

        assertThat(events.calls())
                .containsExactly(
                        "codemode|ok",
                        "a.txt|ok",
                        "b.txt|ok",
                        "c.txt|error",
                        "git commit -m Add|ok",
                        "write|ok",
                        "make|");
        assertThat(events.written()).containsExactly("a.txt|one", "b.txt|two");
        assertThat(events.commits()).containsExactly("null|Add");
        assertThat(events.tokens()).containsExactly("null|3|2|0");
        assertThat(events.onlyInOrder()).contains("a.txt", "make").doesNotContain("codemode");
    }
}
