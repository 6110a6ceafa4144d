package rekal.testkit.transcripts;

import static rekal.testkit.Jsons.object;
import static rekal.testkit.transcripts.RewindingAgents.append;
import static rekal.testkit.transcripts.RewindingAgents.ifEdits;

import java.util.List;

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

    static void rewinding(RewindingAgents story) {
        Object call =
                object("name", "write_to_file", "args", object("TargetFile", story.file, "CodeContent", story.text));
        append(
                story.home(".gemini/antigravity-cli/history.jsonl"),
                List.of(object("conversationId", story.id, "workspace", story.folder)));
        story.appended(
                story.home(".gemini/antigravity-cli/brain/" + story.id + "/.system_generated/logs/transcript.jsonl"),
                each -> {
                    int step = 2 * (story.kept.contains(each) ? story.kept.indexOf(each) : story.kept.size());
                    String time = each.time().toString();
                    return List.of(
                            object(
                                    "step_index",
                                    step,
                                    "source",
                                    "USER_EXPLICIT",
                                    "type",
                                    "USER_INPUT",
                                    "created_at",
                                    time,
                                    "content",
                                    each.prompt()),
                            object(
                                    "step_index",
                                    step + 1,
                                    "type",
                                    "PLANNER_RESPONSE",
                                    "created_at",
                                    time,
                                    "content",
                                    each.answer(),
                                    "tool_calls",
                                    ifEdits(each, call)));
                },
                List.of());
    }
}
