package rekal.testkit.transcripts;

import static rekal.testkit.Jsons.object;
import static rekal.testkit.transcripts.RewindingAgents.all;
import static rekal.testkit.transcripts.RewindingAgents.append;
import static rekal.testkit.transcripts.RewindingAgents.message;

import java.util.List;
import java.util.Map;

/** Droid's sample sessions. */
public final class DroidFiles {
    private DroidFiles() {}

    public static GrowingTranscript log(Fixtures fixtures) {
        fixtures.write(
                ".factory/sessions/-repo/droid-1.settings.json",
                "{'model':'m','tokenUsage':{'inputTokens':10,'outputTokens':7,'cacheReadTokens':20}}");
        return fixtures.log(
                ".factory/sessions/-repo/droid-1.jsonl",
                """
                {'type':'session_start','id':'droid-1','sessionTitle':'New Session','cwd':'$ROOT'}
                {'type':'message','id':'0','timestamp':'$TIME','message':{'role':'user','visibility':'llm_only','content':[{'type':'text','text':'swordfish'}]}}
                {'type':'message','id':'1','message':{'role':'user','content':[{'type':'text','text':'$REQUEST'},{'type':'text','text':'Contents of /x (lines 1-1 of 1):\\nswordfish'}]}}
                {'type':'message','id':'2','message':{'role':'assistant','content':[{'type':'tool_use','id':'c1','name':'Create','input':{'file_path':'$ROOT/a.txt','content':'$LINE'}},\
                {'type':'tool_use','id':'c2','name':'Execute','input':{'command':'$COMMAND'}}]}}
                {'type':'message','id':'3','message':{'role':'user','content':[{'type':'tool_result','tool_use_id':'c1','content':'Done'},\
                {'type':'tool_result','tool_use_id':'c2','content':'Error: Command failed (exit code: 2)\\n$FAILURE'}]}}
                {'type':'message','id':'4','message':{'role':'assistant','content':[{'type':'text','text':'$ANSWER'}]}}
                """,
                "{'type':'message','id':'5','message':{'role':'user','content':'$FOLLOW_UP'}}");
    }

    static void rewinding(RewindingAgents story) {
        story.rewritten(exchanges -> {
            boolean isCopy = exchanges.contains(story.next);
            String session = isCopy ? story.next.id() : story.id;
            Map<String, Object> header = object("type", "session_start", "id", session, "cwd", story.folder);
            if (isCopy) {
                header.putAll(object(
                        "parent",
                        story.id,
                        "forkedAtMessageId",
                        story.kept.isEmpty() ? null : story.kept.getLast().answerId()));
            }
            append(
                    story.write(".factory/sessions/rewinds/" + session + ".jsonl", header),
                    all(
                            exchanges,
                            each -> List.of(
                                    message(each.id(), null, each.time(), "user", each.prompt()),
                                    message(
                                            each.answerId(),
                                            null,
                                            each.time(),
                                            "assistant",
                                            story.blocks(each, "Create", "file_path", "content")))));
        });
    }
}
