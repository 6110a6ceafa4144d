package rekal.testkit.transcripts;

import java.nio.file.Path;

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
}
