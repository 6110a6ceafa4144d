package rekal.testkit.transcripts;

import static rekal.testkit.Jsons.object;
import static rekal.testkit.transcripts.RewindingAgents.all;
import static rekal.testkit.transcripts.RewindingAgents.ifEdits;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import rekal.testkit.transcripts.RewindingAgents.Exchange;

/** Kiro's sample logs and databases. */
public final class KiroFiles {
    private KiroFiles() {}

    public static Path log(Fixtures fixtures) {
        fixtures.write(
                ".kiro/sessions/cli/kiro-1.json",
                "{'session_id':'kiro-1','cwd':'$ROOT','session_state':{'rts_model_state':{'model_info':{'model_id':'m'}}}}");
        return fixtures.write(".kiro/sessions/cli/kiro-1.jsonl", """
                {'kind':'Prompt','data':{'message_id':'1','content':[{'kind':'text','data':'$REQUEST'}],'meta':{'timestamp':1770000000}}}
                {'kind':'AssistantMessage','data':{'message_id':'2','content':[{'kind':'toolUse','data':{'toolUseId':'c','name':'write','input':{'command':'create','path':'a.txt','content':'$LINE'}}}]}}
                {'kind':'ToolResults','data':{'message_id':'3','content':[{'kind':'toolResult','data':{'toolUseId':'c','status':'success'}}]}}
                {'kind':'AssistantMessage','data':{'message_id':'4','content':[{'kind':'text','data':'$ANSWER'}]}}
                """);
    }

    public static Path database(Fixtures fixtures) {
        return fixtures.database(".local/share/kiro-cli/data.sqlite3", """
                CREATE TABLE conversations_v2 (key TEXT, conversation_id TEXT, value TEXT, created_at INTEGER, updated_at INTEGER);
                INSERT INTO conversations_v2 VALUES (`$ROOT`, `kiro-2`, `{'history':[{'user':{'timestamp':'$TIME','content':{'Prompt':{'prompt':'$REQUEST'}}},
                  'assistant':{'ToolUse':{'content':'$ANSWER','tool_uses':[{'id':'c','name':'fs_write','args':{'path':'a.txt','file_text':'$LINE'}}]}}}]}`, $MILLIS, $MILLIS);
                """);
    }

    public static Path editorLog(Fixtures fixtures) {
        fixtures.write(".kiro/sessions/abc/sess_3/session.json", "{'workspacePaths':['$ROOT'],'modelId':'m'}");
        return fixtures.write(".kiro/sessions/abc/sess_3/messages.jsonl", """
                {'timestamp':'$TIME','payload':{'type':'user','content':'$REQUEST'}}
                {'timestamp':'$TIME','payload':{'type':'tool_call','toolName':'fsWrite','args':{'path':'a.txt','text':'$LINE'}}}
                {'timestamp':'$TIME','payload':{'type':'assistant','content':'$ANSWER'}}
                """);
    }

    static void rewindingLog(RewindingAgents story) {
        String name = ".kiro/sessions/cli/";
        story.write(name + story.id + ".json", object("cwd", story.folder));
        Object call = object(
                "toolUseId", story.id, "name", "write", "input", object("path", story.file, "content", story.text));
        Function<Exchange, List<?>> entries = each -> {
            List<Object> answer = new ArrayList<>(List.of(object("kind", "text", "data", each.answer())));
            answer.addAll(ifEdits(each, object("kind", "toolUse", "data", call)));
            List<?> prompt = List.of(object("kind", "text", "data", each.prompt()));
            Object meta = object("timestamp", each.time().getEpochSecond());
            return List.of(
                    object("kind", "Prompt", "data", object("message_id", each.id(), "content", prompt, "meta", meta)),
                    object(
                            "kind",
                            "AssistantMessage",
                            "data",
                            object("message_id", each.answerId(), "content", answer)));
        };
        Object reset = object("kind", "ResetTo", "data", object("target_index", story.kept.size() * 2));
        story.appended(story.home(name + story.id + ".jsonl"), entries, List.of(reset));
    }

    static void rewindingDatabase(RewindingAgents story) {
        Object call =
                object("id", story.id, "name", "fs_write", "args", object("path", story.file, "file_text", story.text));
        story.rewritten(exchanges -> {
            List<Object> history = all(
                    exchanges,
                    each -> List.of(object(
                            "user",
                                    object(
                                            "timestamp",
                                            each.millis(),
                                            "content",
                                            object("Prompt", object("prompt", each.prompt()))),
                            "assistant",
                                    object(
                                            "ToolUse",
                                            object("content", each.answer(), "tool_uses", ifEdits(each, call))))));
            new SqliteRows(story.fixtures, ".local/share/kiro-cli/data.sqlite3").put(
                    "conversations_v2",
                    "conversation_id, key, value, created_at, updated_at",
                    story.id,
                    story.folder,
                    object("history", history),
                    story.start.toEpochMilli(),
                    exchanges.getLast().millis()).write();
        });
    }

    static void rewindingEditorLog(RewindingAgents story) {
        String name = ".kiro/sessions/rewinds/sess_" + story.id;
        story.write(name + "/session.json", object("workspacePaths", List.of(story.folder)));
        Object call = object(
                "type", "tool_call", "toolName", "fsWrite", "args", object("path", story.file, "text", story.text));
        Object tombstone =
                object("type", "tombstone", "kind", "checkpoint_revert", "effectiveFromMessageId", story.undone.id());
        story.appended(
                story.home(name + "/messages.jsonl"),
                each -> {
                    List<Object> rows = new ArrayList<>(List.of(
                            object(
                                    "id",
                                    each.id(),
                                    "timestamp",
                                    each.millis(),
                                    "payload",
                                    object("type", "user", "content", each.prompt())),
                            object(
                                    "id",
                                    each.answerId(),
                                    "timestamp",
                                    each.millis(),
                                    "payload",
                                    object("type", "assistant", "content", each.answer()))));
                    rows.addAll(ifEdits(each, object("id", story.id, "timestamp", each.millis(), "payload", call)));
                    return rows;
                },
                List.of(object("id", "tombstone", "timestamp", story.next.millis(), "payload", tombstone)));
    }
}
