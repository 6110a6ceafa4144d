package rekal.testkit.transcripts;

import static rekal.testkit.Jsons.object;
import static rekal.testkit.transcripts.RewindingAgents.append;
import static rekal.testkit.transcripts.RewindingAgents.copilotEvent;
import static rekal.testkit.transcripts.RewindingAgents.ifEdits;

import java.nio.file.Path;
import java.util.List;
import rekal.testkit.transcripts.RewindingAgents.Exchange;

/** Copilot CLI's sample event logs. */
public final class CopilotFiles {
    private CopilotFiles() {}

    public static Path log(Fixtures fixtures) {
        return fixtures.write(".copilot/session-state/cop-1/events.jsonl", """
                {'type':'session.start','id':'1','timestamp':'$TIME','data':{'sessionId':'cop-1','context':{'cwd':'$ROOT','branch':'main'}}}
                {'type':'system.message','id':'2','data':{'content':'You are helpful'}}
                {'type':'user.message','id':'3','parentId':'2','data':{'content':'$REQUEST','transformedContent':'<x>'}}
                {'type':'tool.execution_start','id':'4','data':{'toolCallId':'c','toolName':'create','arguments':{'path':'$ROOT/a.txt','file_text':'$LINE'}}}
                {'type':'tool.execution_complete','id':'5','data':{'toolCallId':'c','success':true}}
                {'type':'assistant.message','id':'6','data':{'content':'$ANSWER','model':'m','outputTokens':7}}
                """);
    }

    static void rewinding(RewindingAgents story) {
        Object call = object(
                "toolCallId",
                story.id,
                "toolName",
                "create",
                "arguments",
                object("path", story.file, "file_text", story.text));
        story.rewritten(exchanges -> {
            Path log = story.write(
                    ".copilot/session-state/" + story.id + "/events.jsonl",
                    copilotEvent(
                            "session.start",
                            story.id,
                            story.start,
                            object("sessionId", story.id, "context", object("cwd", story.folder))));
            for (Exchange each : exchanges) {
                append(
                        log,
                        List.of(
                                copilotEvent("user.message", each.id(), each.time(), object("content", each.prompt())),
                                copilotEvent(
                                        "assistant.message",
                                        each.answerId(),
                                        each.time(),
                                        object("content", each.answer()))));
                append(log, ifEdits(each, copilotEvent("tool.execution_start", "call", each.time(), call)));
            }
        });
    }
}
