package rekal.agents.pi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;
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
    void aForkHoldsOnlyWhatItAdded() {
        Path original = PiFiles.log(fixtures).file();
        String entries = Sandbox.read(original).split("\n", 2)[1];
        Path fork = fixtures.write(
                ".pi/agent/sessions/--repo--/2_pi-2.jsonl",
                "{'type':'session','id':'pi-2','timestamp':'2026-03-01T00:00:00Z','cwd':'$ROOT','parentSession':'"
                        + original + "'}\n" + entries);
        fixtures.append(
                fork,
                "{'type':'message','timestamp':'2026-03-01T00:00:01Z','message':{'role':'user','content':'Fork'}}\n");

        assertThat(read().turnEvents())
                .filteredOn(turn -> turn.role() == Role.HUMAN)
                .map(turn -> turn.session().nativeId() + "|" + turn.text())
                .containsExactly("pi-1|" + Fixtures.REQUEST, "pi-2|Fork");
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
}
