package rekal.testkit.transcripts;

/** Pi's sample sessions. */
public final class PiFiles {
    private PiFiles() {}

    public static GrowingTranscript log(Fixtures fixtures) {
        return fixtures.log(
                ".pi/agent/sessions/--repo--/1_pi-1.jsonl",
                """
                {'type':'session','id':'pi-1','timestamp':'$TIME','cwd':'$ROOT'}
                {'type':'message','id':'a','parentId':'z','timestamp':'$TIME','message':{'role':'user','content':'<file name=~/x~>\\nswordfish\\n</file>\\n$REQUEST'}}
                {'type':'message','timestamp':'$TIME','message':{'role':'assistant','stopReason':'aborted','content':[{'type':'toolCall','id':'c0','name':'write','arguments':{'path':'b.txt'}}]}}
                {'type':'message','timestamp':'$TIME','message':{'role':'assistant','content':[\
                {'type':'toolCall','id':'c1','name':'edit','arguments':{'path':'a.txt','edits':[{'oldText':'max','newText':'min'}]}},\
                {'type':'toolCall','id':'c2','name':'bash','arguments':{'command':'$COMMAND'}}]}}
                {'type':'message','timestamp':'$TIME','message':{'role':'toolResult','toolCallId':'c1','details':{'diff':'- 1 old\\n+ 1 $LINE'}}}
                {'type':'message','timestamp':'$TIME','message':{'role':'toolResult','toolCallId':'c2','isError':true,'content':[{'type':'text','text':'$FAILURE'}]}}
                {'type':'message','timestamp':'$TIME','message':{'role':'assistant','model':'m','usage':{'input':10,'output':7,'cacheRead':20},'content':[{'type':'text','text':'$ANSWER'}]}}
                """,
                "{'type':'message','message':{'role':'user','content':'$FOLLOW_UP'}}");
    }
}
