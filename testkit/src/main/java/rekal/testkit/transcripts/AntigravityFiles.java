package rekal.testkit.transcripts;

/** Antigravity's sample transcripts. */
public final class AntigravityFiles {
    private AntigravityFiles() {}

    public static GrowingTranscript steps(Fixtures fixtures) {
        fixtures.write(
                ".gemini/antigravity-cli/history.jsonl",
                "{'display':'$REQUEST','timestamp':$MILLIS,'workspace':'$ROOT'}\n");
        return fixtures.log(
                ".gemini/antigravity-cli/brain/agy-1/.system_generated/logs/transcript.jsonl",
                """
                {'step_index':0,'source':'USER_EXPLICIT','type':'USER_INPUT','created_at':'$TIME','content':'<USER_REQUEST>\\n$REQUEST\\n</USER_REQUEST>\\n\
                <USER_SETTINGS_CHANGE>\\nswordfish `Model Selection` from None to m. No need to comment.\\n</USER_SETTINGS_CHANGE>'}
                {'step_index':1,'source':'MODEL','type':'PLANNER_RESPONSE','tool_calls':[\
                {'name':'write_to_file','args':{'TargetFile':'~$ROOT/a.txt~','CodeContent':'~$LINE\\\\ncut her\\n<truncated 9 bytes>','Overwrite':'true'}},\
                {'name':'run_command','args':{'CommandLine':'$COMMAND','Cwd':'$ROOT'}}]}
                {'step_index':3,'source':'MODEL','type':'RUN_COMMAND','status':'DONE','content':'Created At: $TIME\\nCompleted At: $TIME\\n\\n\\tThe command failed with exit code: 2\\n\\tOutput:\\n\\t$FAILURE'}
                {'step_index':2,'source':'MODEL','type':'CODE_ACTION','status':'DONE','content':'Created file'}
                {'step_index':4,'source':'SYSTEM','type':'EPHEMERAL_MESSAGE','content':'swordfish'}
                {'step_index':5,'source':'MODEL','type':'PLANNER_RESPONSE','content':'$ANSWER','thinking':'swordfish'}
                """,
                "{'step_index':6,'source':'USER_EXPLICIT','type':'USER_INPUT','content':'<USER_REQUEST>$FOLLOW_UP</USER_REQUEST>'}");
    }
}
