package rekal.agents.vscode;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;
import rekal.capture.session.Coverage;
import rekal.testkit.transcripts.CopilotChatFiles;
import rekal.testkit.transcripts.Fixtures;
import rekal.testkit.transcripts.GrowingTranscript;

class CopilotChatTest extends ReaderTestCase {
    private static final String CHATS = CopilotChatFiles.WORKSPACE + "chatSessions/";

    private static String request(String id, String prompt, String answer) {
        return "{'requestId':'%s','message':{'text':'%s'},'response':[{'value':'%s'}],'result':{}}"
                .formatted(id, prompt, answer);
    }

    @Test
    void aTerminalsNoticeIsNotAPrompt() {
        fixtures.append(CopilotChatFiles.eventLog(fixtures, "c").file(), """
                {'type':'user.message','data':{'content':'[Terminal 1 notification: command completed.]\\nTerminal output:\\nswordfish'}}
                """);

        assertThat(read().turns()).isEqualTo(Fixtures.TURNS);
    }

    @Test
    void aChatJoinsItsEventLogAndAnEditedRequestTakesBackTheFirst() {
        CopilotChatFiles.eventLog(fixtures, "chat");
        read();
        GrowingTranscript chat = CopilotChatFiles.operations(fixtures, "chat");
        chat.grow().run();
        read();
        fixtures.append(chat.file(), """
                {'kind':2,'k':['requests'],'i':1,'v':[{'requestId':'r3','message':{'text':'Log it instead'},'result':{},'response':[\
                {'value':'See '},{'kind':'inlineReference','inlineReference':{'path':'$ROOT/b.txt'}},{'value':'\\n```\\n'},\
                {'kind':'textEditGroup','uri':{'path':'$ROOT/b.txt'},'edits':[[{'text':'log(delay);'}]]},{'value':'\\n```\\n'}]}]}
                """);

        Events events = read();
        assertThat(events.turns())
                .containsExactly(
                        Fixtures.TURNS.get(0),
                        Fixtures.TURNS.get(1),
                        "human|" + Fixtures.FOLLOW_UP,
                        "human|Log it instead",
                        "assistant|See b.txt");
        assertThat(events.live()).containsExactly(Fixtures.REQUEST, Fixtures.ANSWER, "Log it instead", "See b.txt");
        assertThat(events.coverage()).containsExactly(Coverage.ALL_PROMPTS);
        assertThat(events.written()).map(edit -> edit.split("\\|")[0]).containsExactly("a.txt", "b.txt");
    }

    @Test
    void aRestoredCheckpointCountsUntilItIsRedone() {
        GrowingTranscript chat = CopilotChatFiles.operations(fixtures, "chat");
        chat.grow().run();
        fixtures.append(chat.file(), "{'kind':1,'k':['requests',1,'shouldBeRemovedOnSend'],'v':{'requestId':'r2'}}\n");
        assertThat(read().undone()).containsExactly(Fixtures.FOLLOW_UP);

        fixtures.append(chat.file(), "{'kind':3,'k':['requests',1,'shouldBeRemovedOnSend']}\n");
        assertThat(read().live()).containsExactly(Fixtures.REQUEST, Fixtures.ANSWER, Fixtures.FOLLOW_UP);

        fixtures.append(chat.file(), "{'kind':2,'k':['requests'],'i':0}\n");
        Events emptied = read();
        assertThat(emptied.live()).isEmpty();
        assertThat(emptied.coverage()).containsExactly(Coverage.ALL_PROMPTS);
    }

    /** Saves the same chat in both of the editor's forms, and returns the files. */
    private List<Path> saveChats(String... requests) {
        String chat = "{'sessionId':'%s','requests':[" + String.join(",", requests) + "]}";
        return List.of(
                fixtures.write(CHATS + "a.json", chat.formatted("a")),
                fixtures.write(CHATS + "b.jsonl", "{'kind':0,'v':" + chat.formatted("b") + "}\n"));
    }

    private void assertBothChatsAre(String... turns) {
        Events events = read();
        assertThat(events.coverage()).containsExactly(Coverage.ALL_PROMPTS);
        assertThat(events.live())
                .isEqualTo(Stream.concat(Stream.of(turns), Stream.of(turns)).toList());
    }

    @Test
    void aRetriedRequestTakesBackTheFirstAndSoDoesAnEditThatIsUndone() throws IOException {
        String first = request("r1", "go", "A1");
        saveChats(first, request("r2", "go", "A2"));
        read();

        saveChats(first, request("r3", "go", "A3"));
        assertBothChatsAre("go", "A1", "go", "A3");

        saveChats(first, request("r4", "stop", "A4"));
        assertBothChatsAre("go", "A1", "stop", "A4");

        List<Path> files = saveChats(first, request("r5", "go", "A2"));
        assertBothChatsAre("go", "A1", "go", "A2");

        for (Path file : files) {
            assertThat(importFile(file).turns()).hasSize(20);
        }
    }
}
