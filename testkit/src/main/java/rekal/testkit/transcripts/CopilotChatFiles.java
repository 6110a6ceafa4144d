package rekal.testkit.transcripts;

import static rekal.testkit.Jsons.object;
import static rekal.testkit.transcripts.RewindingAgents.all;
import static rekal.testkit.transcripts.RewindingAgents.append;
import static rekal.testkit.transcripts.RewindingAgents.block;
import static rekal.testkit.transcripts.RewindingAgents.copilotEvent;
import static rekal.testkit.transcripts.RewindingAgents.ifEdits;

import java.nio.file.Path;
import java.util.List;

/** The sample chats of Copilot in VS Code. */
public final class CopilotChatFiles {
    public static final String WORKSPACE = ".config/Code/User/workspaceStorage/abc/";

    private static final String CHAT_REQUEST =
            "'requestId':'r1','timestamp':$MILLIS,'modelId':'copilot/m','message':{'text':'$REQUEST'}";
    private static final String CHAT_FOLLOW_UP = "{'requestId':'r2','message':{'text':'$FOLLOW_UP'},'response':[]}";
    private static final String CHAT_PARTS = """
            [{'kind':'toolInvocationSerialized','toolCallId':'shown','toolId':'run_in_terminal','isConfirmed':{'type':4},\
            'toolSpecificData':{'commandLine':{'original':'$COMMAND'},'terminalCommandState':{'exitCode':2}}},{'value':'$ANSWER'}]""";
    private static final String CHAT_RESULT = """
            {'usage':{'promptTokens':10,'completionTokens':7},'metadata':{'toolCallRounds':[{'response':'','toolCalls':[\
            {'id':'c1__vscode-1','name':'replace_string_in_file','arguments':'{~filePath~:~$ROOT/a.txt~,~oldString~:~x~,~newString~:~$LINE~}'},\
            {'id':'c2__vscode-2','name':'run_in_terminal','arguments':'{~command~:~$COMMAND~}'}]},{'response':'$ANSWER'}],\
            'toolCallResults':{'c1__vscode-1':{'content':[{'value':{'node':{'children':[{'text':'Edited swordfish'}]}}}]},\
            'c2__vscode-2':{'content':[{'value':'$FAILURE'}]}}}}""";

    private CopilotChatFiles() {}

    /** Ties {@link #WORKSPACE} to the project's folder, and returns it. */
    public static String workspace(Fixtures fixtures) {
        fixtures.write(WORKSPACE + "workspace.json", "{'folder':'file://$ROOT'}");
        return WORKSPACE;
    }

    public static GrowingTranscript chatObject(Fixtures fixtures) {
        return fixtures.rewritten(
                workspace(fixtures) + "chatSessions/chat-1.json",
                "{'sessionId':'chat-1','requests':[{" + CHAT_REQUEST + ",'response':" + CHAT_PARTS + ",'result':"
                        + CHAT_RESULT + "}$MORE]}",
                CHAT_FOLLOW_UP);
    }

    public static GrowingTranscript operations(Fixtures fixtures, String id) {
        return fixtures.log(
                workspace(fixtures) + "chatSessions/" + id + ".jsonl",
                """
                {'kind':0,'v':{'sessionId':'%s','creationDate':$MILLIS,'requests':[]}}
                {'kind':2,'k':['requests'],'v':[{%s,'response':[{'value':'It is'}]}]}
                {'kind':2,'k':['requests',0,'response'],'i':0,'v':%s}
                {'kind':1,'k':['requests',0,'result'],'v':%s}
                {'kind':1,'k':['inputState','inputText'],'v':'swordfish'}
                """.formatted(id, CHAT_REQUEST, CHAT_PARTS, CHAT_RESULT),
                "{'kind':2,'k':['requests'],'v':[" + CHAT_FOLLOW_UP + "]}");
    }

    public static GrowingTranscript eventLog(Fixtures fixtures, String id) {
        return fixtures.log(
                workspace(fixtures) + "GitHub.copilot-chat/transcripts/" + id + ".jsonl",
                """
                {'type':'session.start','timestamp':'$TIME','data':{'sessionId':'%s','vscodeVersion':'1.119.0'}}
                {'type':'user.message','data':{'content':'$REQUEST'}}
                {'type':'tool.execution_start','data':{'toolCallId':'c1','toolName':'create_file','arguments':{'filePath':'$ROOT/a.txt','content':'$LINE'}}}
                {'type':'tool.execution_complete','data':{'toolCallId':'c1','success':true}}
                {'type':'tool.execution_start','data':{'toolCallId':'c2','toolName':'run_in_terminal','arguments':{'command':'$COMMAND'}}}
                {'type':'tool.execution_complete','data':{'toolCallId':'c2','success':false,'result':{'content':'$FAILURE'}}}
                {'type':'assistant.message','data':{'content':'$ANSWER'}}
                """.formatted(id),
                "{'type':'user.message','data':{'content':'$FOLLOW_UP'}}");
    }

    /** The exchange is captured from the extension's event log, and is gone when the editor first saves the chat. */
    static void rewinding(RewindingAgents story) {
        String workspace = ".config/Code/User/workspaceStorage/rewinds/";
        story.write(workspace + "workspace.json", object("folder", "file://" + story.folder));
        Path log = story.home(workspace + "GitHub.copilot-chat/transcripts/" + story.id + ".jsonl");
        append(
                log,
                all(
                        story.keptAnd(story.undone),
                        each -> List.of(
                                copilotEvent("user.message", each.id(), each.time(), object("content", each.prompt())),
                                copilotEvent(
                                        "assistant.message",
                                        each.answerId(),
                                        each.time(),
                                        object("content", each.answer())))));
        story.between.run();
        Object call = object(
                "id",
                story.id,
                "name",
                "create_file",
                "arguments",
                object("filePath", story.file, "content", story.text));
        List<Object> requests = all(story.keptAnd(story.next), each -> {
            Object round = object("response", each.answer(), "toolCalls", ifEdits(each, call));
            Object result = object("metadata", object("toolCallRounds", List.of(round)));
            return List.of(object(
                    "requestId",
                    each.id(),
                    "timestamp",
                    each.millis(),
                    "message",
                    block(each.prompt()),
                    "result",
                    result));
        });
        story.write(
                workspace + "chatSessions/" + story.id + ".jsonl",
                object("kind", 0, "v", object("requests", requests)));
    }
}
