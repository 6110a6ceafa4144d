package rekal.agents.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rekal.agents.Agent;
import rekal.agents.Agents;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/** How each agent's events are read. Their JSON has single quotes here, and a tilde stands for a line's end in what is expected. */
class HookEventTest {
    private static Json parsed(String event) {
        Json parsed = JsonText.parse(event.replace('\'', '"'));
        assertThat(parsed.isObject()).isTrue();
        return parsed;
    }

    private static String occasionOf(Agent agent, Json event) {
        return switch (agent.hooks().orElseThrow().read(event, "/r").occasion()) {
            case HookEvent.Edited edited ->
                (edited.made() ? "after " : "before ")
                        + edited.edits().stream()
                                .map(edit -> "%s %s [%s] to [%s]"
                                        .formatted(
                                                edit.written().extent(),
                                                edit.path(),
                                                edit.written().replaced(),
                                                edit.written().text()))
                                .collect(Collectors.joining(", "))
                                .replace('\n', '~');
            case HookEvent.Failed failed -> failed.command() + " fails: " + failed.output();
            case HookEvent.Occasion other -> other.getClass().getSimpleName();
        };
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            claude-code | {'hook_event_name':'PreToolUse','tool_name':'Write','tool_input':{'file_path':'/r/a','content':'x\\ny\\n'}} \
                | before WHOLE_FILE /r/a [] to [x~y~]
            claude-code | {'hook_event_name':'PreToolUse','tool_name':'Write','tool_input':{'file_path':'/r/a','content':''}} \
                | before WHOLE_FILE /r/a [] to []
            claude-code | {'hook_event_name':'PreToolUse','tool_name':'Write','tool_input':{'file_path':'/r/a'}} \
                | before PART /r/a [] to []
            claude-code | {'hook_event_name':'PreToolUse','tool_name':'Write','tool_input':{'content':'x'}} | Other
            claude-code | {'hook_event_name':'PreToolUse','tool_name':'Edit','tool_input':{'file_path':'/r/a','old_string':'x','new_string':''}} \
                | before PART /r/a [x] to []
            claude-code | {'hook_event_name':'PostToolUseFailure','tool_name':'Write','tool_input':{'file_path':'/r/a','content':'x'},'error':'no'} \
                | Other
            codex | {'hook_event_name':'PreToolUse','cwd':'/r/src','tool_name':'apply_patch','tool_input':{'command':\
                '*** Begin Patch\\n*** Add File: a\\n+x\\n+\\n+y\\n*** Delete File: b\\n*** Update File: c\\n@@\\n-x\\n+y\\n*** End Patch'}} \
                | before WHOLE_FILE /r/src/a [] to [x~~y~], DELETED_FILE /r/src/b [] to [], PART /r/src/c [x] to [y]
            gemini-cli | {'hook_event_name':'AfterTool','tool_name':'write_file','tool_input':{'file_path':'a','content':'y'},\
                'tool_response':{'returnDisplay':{'originalContent':'x','newContent':'z'}}} | after WHOLE_FILE /r/a [x] to [z]
            gemini-cli | {'hook_event_name':'AfterTool','tool_name':'write_file','tool_input':{'file_path':'a','content':'y'}} \
                | after WHOLE_FILE /r/a [] to [y]
            gemini-cli | {'hook_event_name':'AfterTool','tool_name':'replace','tool_input':{'file_path':'a','old_string':'x','new_string':'y'},\
                'tool_response':{'error':{'type':'edit_no_occurrence_found'}}} | Other
            opencode | {'event':'tool','tool':'write','args':{'filePath':'/r/a','content':'y'}} | after WHOLE_FILE /r/a [] to [y]
            opencode | {'event':'tool','tool':'apply_patch','args':{'patchText':'*** Begin Patch\\n*** Delete File: ./a\\n*** End Patch'},\
                'deleted':[{'filePath':'/r/a','patch':'--- /r/a\\n+++ /r/a\\n@@ -1,2 +0,0 @@\\n-x\\n-y\\n'}]} | after DELETED_FILE /r/./a [x~y] to []
            copilot-cli | {'toolName':'create','toolArgs':{'path':'/r/a','file_text':'y'},'toolResult':{}} | after WHOLE_FILE /r/a [] to [y]
            copilot-cli | {'toolName':'str_replace_editor','toolArgs':{'command':'create','path':'/r/a','file_text':'y'}} \
                | after WHOLE_FILE /r/a [] to [y]
            copilot-cli | {'toolName':'str_replace_editor','toolArgs':{'command':'insert','path':'/r/a','new_str':'y'}} \
                | after PART /r/a [] to [y]
            copilot-cli | {'toolName':'apply_patch','toolArgs':'*** Begin Patch\\n*** Delete File: a\\n*** End Patch'} \
                | after DELETED_FILE /r/a [] to []
            copilot-chat | {'hook_event_name':'PreToolUse','tool_name':'create_file','tool_input':{'filePath':'/r/a','content':'y'}} \
                | before WHOLE_FILE /r/a [] to [y]
            copilot-chat | {'hook_event_name':'PostToolUse','tool_name':'multi_replace_string_in_file','tool_input':{'replacements':\
                [{'filePath':'/r/a','oldString':'x','newString':'y'}]}} | after PART /r/a [x] to [y]
            copilot-chat | {'hook_event_name':'PostToolUse','tool_name':'multi_replace_string_in_file','tool_input':{}} | Other
            cursor | {'hook_event_name':'postToolUse','cwd':'','workspace_roots':['/w'],'tool_name':'Write','tool_input':\
                {'file_path':'a','content':'y'}} | after WHOLE_FILE /w/a [] to [y]
            cursor | {'hook_event_name':'postToolUse','tool_name':'Write','tool_input':{'file_path':'/r/a','old_string':'x','new_string':'y'}} \
                | after PART /r/a [x] to [y]
            cursor | {'hook_event_name':'postToolUse','tool_name':'Delete','tool_input':{'file_path':'/r/a'}} | after DELETED_FILE /r/a [] to []
            """)
    void anEditTellsHowMuchOfItsFileItWrites(String agent, String event, String expected) {
        assertThat(occasionOf(Agents.named(agent).orElseThrow(), parsed(event))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            copilot-cli | {'toolName':'bash','toolArgs':{'command':'make'},'error':'no rule'} | make fails: no rule
            copilot-cli | {'toolName':'edit','toolArgs':{'path':'/r/a','old_str':'x','new_str':'y'},'error':'No match found'} | Other
            copilot-cli | {'toolName':'bash','toolArgs':{'command':'make'},'toolResult':{'textResultForLlm':'exit code 0'}} | Other
            copilot-cli | {'transcriptPath':'/h/events.jsonl','stopReason':'end_turn'} | Paused
            cursor | {'hook_event_name':'postToolUseFailure','tool_name':'Shell','tool_input':{'command':'make'},'error_message':'no rule'} \
                | make fails: no rule
            cursor | {'hook_event_name':'postToolUseFailure','tool_name':'Write','tool_input':{'file_path':'/r/a','content':'y'}} | Other
            gemini-cli | {'hook_event_name':'PreCompress','trigger':'auto'} | Other
            gemini-cli | {'hook_event_name':'AfterAgent'} | Paused
            """)
    void onlyACommandFailsAndOnlyAnEndAsksForACapture(String agent, String event, String expected) {
        assertThat(occasionOf(Agents.named(agent).orElseThrow(), parsed(event))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            claude-code | {'hook_event_name':'SessionStart','transcript_path':'/h/s.jsonl'} | claude-code Started
            claude-code | {'hook_event_name':'SessionStart','timestamp':'now','transcript_path':'/h/s.jsonl'} | claude-code Started
            gemini-cli | {'hook_event_name':'SessionStart','timestamp':'now','transcript_path':''} | gemini-cli Started
            claude-code | {'hook_event_name':'SessionStart','timestamp':'now','source':'new'} | copilot-cli Started
            claude-code | {'hook_event_name':'SessionStart','timestamp':'now','source':'resume'} | copilot-cli Other
            claude-code | {'hook_event_name':'Stop','timestamp':'now','transcript_path':'/h/s/events.jsonl'} | copilot-cli Paused
            claude-code | {'hook_event_name':'PreToolUse','timestamp':'now','tool_name':'Edit','tool_input':\
                '*** Begin Patch\\n*** Delete File: a\\n*** End Patch'} | copilot-cli before DELETED_FILE /r/a [] to []
            claude-code | {'hook_event_name':'sessionStart','cursor_version':'3'} | cursor Started
            claude-code | {'hook_event_name':'preToolUse','cursor_version':'3','tool_name':'Delete','tool_input':{'file_path':'a'}} \
                | cursor Other
            claude-code | {'hook_event_name':'Stop','timestamp':'now','transcript_path':'/h/GitHub.copilot-chat/transcripts/s.jsonl'} \
                | copilot-chat Paused
            copilot-cli | {'hook_event_name':'PostToolUse','transcript_path':'/h/GitHub.copilot-chat/transcripts/s.jsonl',\
                'tool_name':'read_file','tool_input':{'filePath':'/r/a'},'tool_response':'error'} | copilot-chat Other
            copilot-cli | {'hook_event_name':'PostToolUse','transcript_path':'/h/GitHub.copilot-chat/transcripts/s.jsonl',\
                'tool_name':'run_in_terminal','tool_input':{'command':'make'},'tool_response':'no rule'} | copilot-chat make fails: no rule
            copilot-cli | {'hookEventName':'PostToolUse','tool_name':'read_file'} | copilot-cli Other
            """)
    void anEventIsItsSendersWhoeverOwnsTheHook(String owner, String event, String expected) {
        Agent sender = Agents.senderOf(parsed(event), owner).orElseThrow();

        assertThat(sender.source() + " " + occasionOf(sender, parsed(event))).isEqualTo(expected);
    }
}
