package rekal.agents.imports;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;
import rekal.capture.session.SessionRef;
import rekal.testkit.transcripts.Fixtures;

class MessageListTest extends ReaderTestCase {
    @Test
    void keepsEachMessageAndTimeOrNamesIt() throws IOException {
        Events events = importText("""
                [{"role": "customer", "content": "It is slow.", "timestamp": "March 4, 2026 10:15 AM"},
                 {"role": "assistant", "content": "Since when?", "timestamp": "24.03.2026 22:16"},
                 {"role": "moderator", "content": "Be brief."},
                 {"role": "user", "content": "Since today.", "timestamp": "03/04/2026 10:17"}]""");

        assertThat(events.turnEvents())
                .map(turn -> turn.role().label() + "|" + turn.time())
                .startsWith("human|2026-03-04T10:15:00Z", "assistant|2026-03-24T22:16:00Z");
        assertThat(String.join("\n", events.problems())).contains("'moderator'", "'03/04/2026 10:17'");
    }

    @Test
    void theDumpsOfAnAicfSessionBecomeOne() throws IOException {
        String dump = "{'id':'d%d','sessionId':'s-1','checkpointNumber':1,'metadata':{'model':'m'},'messages':[%s]}";
        String first = "{'role':'user','content':'$REQUEST','timestamp':'2026-02-01 10:00:00+0100','tokens':4}";
        String second = "{'role':'assistant','content':'$ANSWER','timestamp':$MILLIS,'tokens':9}";
        importText(fixtures.fill(dump.formatted(1, first)));
        Events events = importText(fixtures.fill(dump.formatted(2, first + "," + second)));

        assertThat(events.turns()).isEqualTo(Fixtures.TURNS);
        assertThat(events.sessions()).map(SessionRef::nativeId).containsExactly("s-1");
        assertThat(events.turnEvents().getFirst().time()).isEqualTo("2026-02-01T09:00:00Z");
        assertThat(events.tokens()).containsExactly("m|4|9|0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'type':'User','content':'$REQUEST'}\n{'type':'ASSISTANT','content':'$ANSWER'}",
                "{'type':'User','message':{'role':'user','content':'$REQUEST'}}\n{'type':'Reply','message':{'role':'assistant','content':'$ANSWER'}}",
                "[{'type':'human','data':{'content':'$REQUEST'}},{'type':'tool','data':{'content':'x'}},{'type':'ai','data':{'content':'$ANSWER'}}]"
            })
    void aTypeOrAnInnerMessageMayNameTheSpeaker(String records) throws IOException {
        Events events = importText(fixtures.fill(records));

        assertThat(events.turns()).isEqualTo(Fixtures.TURNS);
        assertThat(events.problems()).isEmpty();
    }
}
