package rekal.agents.kiro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.agents.Agent;
import rekal.agents.Agents;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;
import rekal.capture.reader.FileStamp;
import rekal.capture.session.Hashes;
import rekal.testkit.transcripts.Fixtures;

class KiroTest extends ReaderTestCase {
    private static final String STORAGE = ".config/Kiro/User/globalStorage/kiro.kiroagent/";

    @Test
    void theOlderEditorIsFoundByItsEncodedFolder() {
        String folder = Base64.getUrlEncoder()
                .encodeToString(fixtures.folder.toString().getBytes(UTF_8))
                .replace('=', '_');
        fixtures.write(
                ".config/Kiro/User/globalStorage/kiro.kiroagent/workspace-sessions/" + folder + "/k.json",
                "{'history':[{'message':{'role':'user','content':[{'type':'text','text':'$REQUEST'}]}},{'message':{'role':'assistant','content':'$ANSWER'}}]}");

        assertThat(read().turns()).isEqualTo(Fixtures.TURNS);
        assertThat(read().launches()).containsExactly(fixtures.folder.toString());
    }

    private static String hashed(String text) {
        return Hashes.sha256Hex(text.getBytes(UTF_8)).substring(0, 32);
    }

    private void writeSession(String history) {
        String folder =
                Base64.getUrlEncoder().encodeToString(fixtures.folder.toString().getBytes(UTF_8));
        fixtures.write(STORAGE + "workspace-sessions/" + folder + "/k.json", "{'history':[" + history + "]}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'message':{'role':'user','content':'$REQUEST'}},{'message':{'role':'assistant','content':'On it.'},'executionId':'e'}",
                "{'message':{'role':'user','content':'$REQUEST'},'executionId':'e'},{'message':{'role':'assistant','content':'On it.'}}",
                "{'message':{'role':'user','content':'$REQUEST'}},{'message':{'role':'assistant','content':'On it.'}},{'executionId':'e'}"
            })
    void theAnswerInAChatFileTakesTheStubsKey(String history) {
        writeSession(history.replace("executionId", "other"));
        List<UUID> stubbed = read().keys();
        writeSession(history);
        String chat = """
                {'executionId':'%s','metadata':{'modelId':'m'},'chat':[{'role':'human','content':'<identity>swordfish</identity>'},
                {'role':'bot','content':'I will follow these instructions.'},{'role':'human','content':'Earlier'},{'role':'bot','content':'Earlier answer'},
                {'role':'human','content':'$REQUEST\\n<EnvironmentContext>swordfish</EnvironmentContext>'},{'role':'bot','content':'On it.'},
                {'role':'tool','content':'swordfish'},{'role':'human','content':'## Included Rules'}%s]}""";
        fixtures.write(STORAGE + "abc/1.chat", chat.formatted("e", ""));
        fixtures.write(STORAGE + "abc/2.chat", chat.formatted("e", ",{'role':'bot','content':'$ANSWER'}"));
        fixtures.write(STORAGE + "abc/3.chat", chat.formatted("f", ",{'role':'bot','content':'Not that: $ANSWER'}"));
        fixtures.write(STORAGE + "abc/4.chat", "{'executionId':'e','chat':[" + " ".repeat(999));

        Events events = read();

        assertThat(events.turns()).isEqualTo(Fixtures.TURNS);
        assertThat(events.keys()).isEqualTo(stubbed);
        assertThat(events.tokens()).containsExactly("m|0|0|0");
    }

    @Test
    void anExecutionsActionsAreReadWhenTheyComeAndStayWhenTheyGo() throws IOException {
        writeSession(
                "{'message':{'role':'user','content':'$REQUEST'}},{'message':{'role':'assistant','content':'On it.'},'executionId':'e'}");
        Agent kiro = Agents.named("kiro").orElseThrow();
        FileStamp before = find(kiro).files().getFirst().stamp();
        assertThat(read().turns()).containsExactly("human|" + Fixtures.REQUEST);

        Path log = fixtures.write(
                STORAGE + hashed(fixtures.folder.toString()) + "/414d1636299d2b9e4ce7e17fb11f63e9/" + hashed("e"), """
                {'executionId':'e','startTime':$MILLIS,'actions':[{'actionType':'reasoning','output':{'message':'swordfish'}},
                {'actionId':'1','actionType':'create','actionState':'Accepted','input':{'file':'a.txt','modifiedContent':'one'}},
                {'actionId':'2','actionType':'replace','actionState':'Rejected','input':{'file':'b.txt','modifiedContent':'two'}},
                {'actionId':'3','actionType':'runCommand','actionState':'Success','input':{'command':'make'},'output':{'output':'$FAILURE','exitCode':2}},
                {'actionType':'say','output':{'message':'$ANSWER'}}]}""");
        assertThat(find(kiro).files().getFirst().stamp()).isNotEqualTo(before);
        Events events = read();
        assertThat(events.turns()).isEqualTo(Fixtures.TURNS);
        assertThat(events.calls()).containsExactly("a.txt|ok", "b.txt|refused", "make|error");
        assertThat(events.written()).containsExactly("a.txt|one");
        assertThat(events.onlyInOrder()).containsExactly("a.txt", "b.txt", "make");

        Files.delete(log);
        assertThat(read().turns()).isEqualTo(Fixtures.TURNS);
        assertThat(read().live()).containsExactly(Fixtures.REQUEST, Fixtures.ANSWER);
    }

    @Test
    void ofTheLogsOnlyThoseThatTheLatestSessionsNameAreWatched() throws IOException {
        writeSession("{'message':{'role':'assistant','content':'On it.'},'executionId':'e'}");
        String logs = STORAGE + hashed(fixtures.folder.toString()) + "/414d1636299d2b9e4ce7e17fb11f63e9/";
        Path named = fixtures.write(logs + hashed("e"), "{}");
        Path other = fixtures.write(logs + hashed("f"), "{}");
        Agent kiro = Agents.named("kiro").orElseThrow();
        FileStamp before = find(kiro).files().getFirst().stamp();
        FileTime later = FileTime.from(Instant.now().plusSeconds(60));

        Files.setLastModifiedTime(other, later);
        assertThat(find(kiro).files().getFirst().stamp()).isEqualTo(before);

        Files.setLastModifiedTime(named, later);
        assertThat(find(kiro).files().getFirst().stamp()).isNotEqualTo(before);
    }
}
