package rekal.cli;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import rekal.capture.session.Hashes;

/** The conversation of {@link Fixtures}, with a command that fails, as six more agents would write it. */
final class MoreFixtures {
    static final String COMMAND = "make check";
    static final String FAILURE = "no rule for check";
    static final String FOLLOW_UP = "Now add jitter";
    static final String WORKSPACE = ".config/Code/User/workspaceStorage/abc/";

    /** A transcript, and what makes its agent add {@link #FOLLOW_UP} to it. */
    record Transcript(Path file, Runnable grow) {}

    private final Fixtures fixtures;

    MoreFixtures(Fixtures fixtures) {
        this.fixtures = fixtures;
    }

    Map<String, Supplier<Transcript>> layouts() {
        return new TreeMap<>(Map.of(
                "copilot-chat object", this::chatObject,
                "copilot-chat operations", () -> chatOperations("chat-2"),
                "copilot-chat events", () -> chatEvents("chat-3"),
                "antigravity steps", this::antigravity,
                "pi log", this::pi,
                "cline session", this::clineSession,
                "cline task", this::clineTask,
                "droid log", this::droid,
                "kilo database", this::kilo));
    }

    /** Each transcript writes a line of its own. */
    static String lineOf(Path transcript) {
        return "delay = "
                + Hashes.key(transcript.getFileName().toString()).toString().replace("-", " + ") + ";";
    }

    /** A tilde stands for a quote inside JSON that is itself in a string. */
    private static String fill(String inHome, String template) {
        return template.replace("$LINE", lineOf(Path.of(inHome)))
                .replace("$COMMAND", COMMAND)
                .replace("$FAILURE", FAILURE)
                .replace("$FOLLOW_UP", FOLLOW_UP)
                .replace("~", "\\'");
    }

    private Transcript log(String inHome, String lines, String more) {
        Path file = fixtures.write(inHome, fill(inHome, lines));
        return new Transcript(file, () -> fixtures.append(file, fill(inHome, more) + "\n"));
    }

    private Transcript rewritten(String inHome, String template, String more) {
        return new Transcript(
                fixtures.write(inHome, fill(inHome, template.replace("$MORE", ""))),
                () -> fixtures.write(inHome, fill(inHome, template.replace("$MORE", "," + more))));
    }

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

    private String workspace() {
        fixtures.write(WORKSPACE + "workspace.json", "{'folder':'file://$ROOT'}");
        return WORKSPACE;
    }

    Transcript chatObject() {
        return rewritten(
                workspace() + "chatSessions/chat-1.json",
                "{'sessionId':'chat-1','requests':[{" + CHAT_REQUEST + ",'response':" + CHAT_PARTS + ",'result':"
                        + CHAT_RESULT + "}$MORE]}",
                CHAT_FOLLOW_UP);
    }

    Transcript chatOperations(String id) {
        return log(
                workspace() + "chatSessions/" + id + ".jsonl",
                """
                {'kind':0,'v':{'sessionId':'%s','creationDate':$MILLIS,'requests':[]}}
                {'kind':2,'k':['requests'],'v':[{%s,'response':[{'value':'It is'}]}]}
                {'kind':2,'k':['requests',0,'response'],'i':0,'v':%s}
                {'kind':1,'k':['requests',0,'result'],'v':%s}
                {'kind':1,'k':['inputState','inputText'],'v':'swordfish'}
                """.formatted(id, CHAT_REQUEST, CHAT_PARTS, CHAT_RESULT),
                "{'kind':2,'k':['requests'],'v':[" + CHAT_FOLLOW_UP + "]}");
    }

    Transcript chatEvents(String id) {
        return log(
                workspace() + "GitHub.copilot-chat/transcripts/" + id + ".jsonl",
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

    Transcript antigravity() {
        fixtures.write(
                ".gemini/antigravity-cli/history.jsonl",
                "{'display':'$REQUEST','timestamp':$MILLIS,'workspace':'$ROOT'}\n");
        return log(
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

    Transcript pi() {
        return log(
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

    Transcript clineSession() {
        fixtures.write(".cline/data/sessions/17_a/17_a.json", "{'session_id':'17_a','cwd':'$ROOT','interactive':true}");
        return rewritten(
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

    Transcript clineTask() {
        String storage = ".config/Code/User/globalStorage/saoudrizwan.claude-dev/";
        fixtures.write(
                storage + "state/taskHistory.json",
                "[{'id':'1770000000000','cwdOnTaskInitialization':'$ROOT','modelId':'m','tokensIn':10,'tokensOut':7,'cacheReads':20}]");
        return rewritten(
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

    Transcript droid() {
        fixtures.write(
                ".factory/sessions/-repo/droid-1.settings.json",
                "{'model':'m','tokenUsage':{'inputTokens':10,'outputTokens':7,'cacheReadTokens':20}}");
        return log(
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

    Transcript kilo() {
        String database = ".local/share/kilo/kilo.db";
        Path file = fixtures.database(database, fill(database, """
                CREATE TABLE session (id TEXT, directory TEXT, time_created INTEGER, time_updated INTEGER);
                CREATE TABLE message (id TEXT, session_id TEXT, time_created INTEGER, data TEXT);
                CREATE TABLE part (id TEXT, message_id TEXT, session_id TEXT, data TEXT);
                INSERT INTO session VALUES (`ses_1`, `$ROOT`, $MILLIS, $MILLIS);
                INSERT INTO message VALUES (`m1`, `ses_1`, $MILLIS, `{'role':'user'}`),
                  (`m2`, `ses_1`, $MILLIS, `{'role':'assistant','modelID':'m','tokens':{'input':10,'output':7,'cache':{'read':20}}}`);
                INSERT INTO part VALUES (`p1`, `m1`, `ses_1`, `{'type':'text','text':'$REQUEST'}`),
                  (`p2`, `m2`, `ses_1`, `{'type':'tool','tool':'write','callID':'c1','state':{'status':'completed','input':{'filePath':'a.txt','content':'$LINE'}}}`),
                  (`p3`, `m2`, `ses_1`, `{'type':'tool','tool':'bash','callID':'c2','state':{'status':'completed','input':{'command':'$COMMAND'},'output':'$FAILURE','metadata':{'exit':2}}}`),
                  (`p4`, `m2`, `ses_1`, `{'type':'text','text':'$ANSWER'}`);
                """));
        return new Transcript(file, () -> fixtures.database(database, fill(database, """
                INSERT INTO message VALUES (`m3`, `ses_1`, $MILLIS, `{'role':'user'}`);
                INSERT INTO part VALUES (`p5`, `m3`, `ses_1`, `{'type':'text','text':'$FOLLOW_UP'}`);
                """)));
    }
}
