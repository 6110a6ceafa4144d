package rekal.agents.vscode;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

    private Events readChat(String requests) {
        fixtures.write(CHATS + "c.json", "{'sessionId':'c','requests':[" + requests + "]}");
        return readAnew();
    }

    @Test
    void tokensOnARequestCountOnce() {
        Events events = readChat("""
                {'requestId':'1','modelId':'m','message':{'text':'a'},'promptTokens':100,'completionTokens':20,'result':{}},
                {'requestId':'2','modelId':'m','message':{'text':'b'},'promptTokens':10,'completionTokens':7,
                 'result':{'metadata':{'promptTokens':10,'outputTokens':3}}}""");

        assertThat(events.tokens()).containsExactly("m|110|27|0");
    }

    @Test
    void aCarouselsAnswersAreThePersonsAndChangeNoOtherKey() {
        String chat = """
                {'requestId':'1','message':{'text':'Add a cache'},'response':[%s],'result':{'metadata':{'toolCallRounds':[
                 {'response':'One question.','toolCalls':[{'id':'q__vscode-1','name':'ask'}]},{'response':'Done.'}]}}},
                {'requestId':'2','message':{'text':'yes'}}""";
        List<UUID> before = readChat(chat.formatted("")).keys();

        Events events = readChat(chat.formatted("""
                {'kind':'questionCarousel','resolveId':'q','questions':[{'id':'a','title':'Disk','message':'On disk?','options':[{'label':'yes'}]}],
                 'data':{'a':{'selectedValue':'yes'}}}"""));

        assertThat(events.turns())
                .containsExactly(
                        "human|Add a cache",
                        "assistant|One question.",
                        "assistant|On disk?\n- yes",
                        "human|yes",
                        "assistant|Done.",
                        "human|yes");
        assertThat(events.keys()).containsAll(before).endsWith(before.get(3), before.get(4));
        assertThat(events.onlyInOrder()).containsExactly("On disk?\n- yes", "yes");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "'data':{'a':'In memory'} | In memory",
                "'data':{'a':{'freeformValue':'In memory'}} | In memory",
                "'data':{'a':{'selectedValues':['Disk','Memory'],'freeformValue':'but small'}} | Disk;Memory;but small",
                "'data':{'a':['Disk'],'b':'Small'} | Disk;Small",
                "'isUsed':true | ``",
                "'data':{'a':'The user is not available to respond and will review your work later.'} | ``",
                "'autoReply':true,'data':{'a':'Disk'} | ``",
                "'terminalId':'t','data':{'a':'swordfish'} | ``"
            })
    void onlyWhatThePersonAnsweredIsKept(String fields, String answer) {
        Events events =
                readChat("{'requestId':'1','message':{'text':'Go'},'result':{},'response':[{'kind':'questionCarousel',"
                        + "'questions':[{'id':'a','message':{'value':'Where?'}}]," + fields + "}]}");

        assertThat(String.join(";", events.turns()).replace('\n', ';'))
                .isEqualTo("human|Go;assistant|Where?" + (answer.isEmpty() ? "" : ";human|" + answer));
    }

    @Test
    void answersAreAlsoReadFromTheToolsOutputAndFromAPlansReview() {
        Events events = readChat("""
                {'requestId':'1','message':{'text':'Go'},'response':[{'kind':'planReview','content':'1. Cache','data':{'feedback':'Smaller'}}],
                 'result':{'metadata':{'toolCallRounds':[{'toolCalls':[{'id':'q','name':'vscode_askQuestions','arguments':{'questions':[{'question':'Where?'}]}}]}],
                 'toolCallResults':{'q':{'content':[{'value':'{\\'answers\\':{\\'Place\\':{\\'selected\\':[\\'Disk\\'],\\'freeText\\':null}}}'}]}}}}}""");

        assertThat(events.turns())
                .containsExactly("human|Go", "assistant|Where?", "human|Disk", "plan|1. Cache", "human|Smaller");
    }

    @Test
    void aSubagentsEditIsReadFromWhatTheEditorShowed() {
        fixtures.write(CopilotChatFiles.workspace(fixtures) + "chatSessions/c.json", """
                {'sessionId':'c','requests':[{'requestId':'r','message':{'text':'Cap it'},'response':[
                {'kind':'toolInvocationSerialized','toolCallId':'1','toolId':'runSubagent'},
                {'kind':'toolInvocationSerialized','toolCallId':'inner','toolId':'copilot_createFile'},
                {'kind':'textEditGroup','uri':{'path':'$ROOT/a.txt'},'edits':[[{'text':'one'}]]},
                {'kind':'toolInvocationSerialized','toolCallId':'2','toolId':'copilot_createFile'},
                {'kind':'textEditGroup','uri':{'path':'$ROOT/b.txt'},'edits':[[{'text':'two'}]]}],
                'result':{'metadata':{'toolCallRounds':[{'response':'Done.','toolCalls':[{'id':'1','name':'runSubagent','arguments':{}},
                {'id':'2','name':'create_file','arguments':{'filePath':'$ROOT/b.txt','content':'two'}}]}]}}}]}""");

        assertThat(read().written()).containsExactlyInAnyOrder("a.txt|one", "b.txt|two");
    }
}
