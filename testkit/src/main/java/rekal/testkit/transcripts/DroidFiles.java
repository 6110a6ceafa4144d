package rekal.testkit.transcripts;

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
}
