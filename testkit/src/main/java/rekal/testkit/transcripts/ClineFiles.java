package rekal.testkit.transcripts;

import static rekal.testkit.Jsons.object;
import static rekal.testkit.transcripts.RewindingAgents.all;

import java.util.List;

/** Cline's sample sessions and tasks. */
public final class ClineFiles {
    private ClineFiles() {}

    public static GrowingTranscript session(Fixtures fixtures) {
        fixtures.write(".cline/data/sessions/17_a/17_a.json", "{'session_id':'17_a','cwd':'$ROOT','interactive':true}");
        return fixtures.rewritten(
                ".cline/data/sessions/17_a/17_a.messages.json",
                """
                {'agent':'lead','sessionId':'17_a','system_prompt':'swordfish','messages':[
                {'id':'1','role':'user','ts':$MILLIS,'content':[{'type':'text','text':'<user_input mode=~act~>$REQUEST</user_input>'},{'type':'file','content':'swordfish'}]},
                {'id':'2','role':'assistant','content':[{'type':'tool_use','id':'c1','name':'editor','input':{'path':'a.txt','new_text':'$LINE'}},
                  {'type':'tool_use','id':'c2','name':'run_commands','input':{'commands':['ls','$COMMAND']}}]},
                {'id':'3','role':'user','content':[{'type':'tool_result','tool_use_id':'c1','content':'{~query~:~edit~,~success~:true}'},
                  {'type':'tool_result','tool_use_id':'c2','content':[{'result':'a.txt','success':true},{'error':'Command exited with code 2','result':'$FAILURE','success':false}]}]},
                {'id':'4','role':'user','metadata':{'userRunSpan':0},'content':[{'type':'text','text':'swordfish'}]},
                {'id':'5','role':'assistant','modelInfo':{'id':'m'},'metrics':{'inputTokens':30,'outputTokens':7,'cacheReadTokens':20},'content':[{'type':'text','text':'$ANSWER'}]}$MORE]}
                """,
                "{'id':'6','role':'user','content':[{'type':'text','text':'$FOLLOW_UP'}]}");
    }

    public static GrowingTranscript task(Fixtures fixtures) {
        String storage = ".config/Code/User/globalStorage/saoudrizwan.claude-dev/";
        fixtures.write(
                storage + "state/taskHistory.json",
                "[{'id':'1770000000000','cwdOnTaskInitialization':'$ROOT','modelId':'m','tokensIn':10,'tokensOut':7,'cacheReads':20}]");
        return fixtures.rewritten(
                storage + "tasks/1770000000000/api_conversation_history.json",
                """
                [{'role':'user','ts':$MILLIS,'content':[{'type':'text','text':'<task>\\n$REQUEST\\n</task>'},{'type':'text','text':'<environment_details>swordfish</environment_details>'}]},
                {'role':'assistant','content':'<replace_in_file>\\n<path>a.txt</path>\\n<diff>\\n------- SEARCH\\nold\\n=======\\n$LINE\\n+++++++ REPLACE\\n</diff>\\n</replace_in_file>'},
                {'role':'user','content':[{'type':'text','text':'[replace_in_file] Result:'},{'type':'text','text':'Saved.\\n<task>swordfish</task>'}]},
                {'role':'assistant','content':[{'type':'tool_use','id':'c2','name':'execute_command','input':{'command':'$COMMAND'}}]},
                {'role':'user','content':[{'type':'tool_result','tool_use_id':'c2','content':'[execute_command] Result:\\nThe tool execution failed: $FAILURE'}]},
                {'role':'assistant','content':'<attempt_completion>\\n<result>\\n$ANSWER\\n</result>\\n</attempt_completion>'}$MORE]
                """,
                "{'role':'user','content':'[attempt_completion] Result:\\n<feedback>\\n$FOLLOW_UP\\n</feedback>'}");
    }

    static void rewindingTask(RewindingAgents story) {
        story.write(
                ".cline/data/state/taskHistory.json",
                List.of(object("id", story.id, "cwdOnTaskInitialization", story.folder)));
        story.rewritten(exchanges -> story.write(
                ".cline/data/tasks/" + story.id + "/api_conversation_history.json",
                all(
                        exchanges,
                        each -> List.of(
                                object(
                                        "role",
                                        "user",
                                        "ts",
                                        each.millis(),
                                        "content",
                                        "<task>\n" + each.prompt() + "\n</task>"),
                                object(
                                        "role",
                                        "assistant",
                                        "content",
                                        story.blocks(each, "write_to_file", "path", "content"))))));
    }
}
