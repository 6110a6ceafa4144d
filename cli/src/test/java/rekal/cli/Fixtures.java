package rekal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.commons.codec.digest.DigestUtils;
import rekal.testkit.Sandbox;

/** One made-up conversation as each agent would write it: a request, an edit of a.txt, and an answer. Single quotes stand for double. */
final class Fixtures {
    static final String REQUEST = "Cap the retry delay";
    static final String ANSWER = "It is capped because clients gave up.";
    static final String LINE = "delay = min(delay, thirtySeconds);";
    static final List<String> TURNS = List.of("human|" + REQUEST, "assistant|" + ANSWER);

    private static final long MILLIS = 1_770_000_000_000L;

    final TestRepository repository;

    Fixtures(TestRepository repository) {
        this.repository = repository;
    }

    String fill(String template) {
        return template.replace('\'', '"')
                .replace("$REQUEST", REQUEST)
                .replace("$ANSWER", ANSWER)
                .replace("$LINE", LINE)
                .replace("$ROOT", repository.folder.toString())
                .replace("$TIME", Instant.ofEpochMilli(MILLIS).toString())
                .replace("$MILLIS", "" + MILLIS);
    }

    Path write(String inHome, String template) {
        return Sandbox.write(repository.home.resolve(inHome), fill(template));
    }

    void append(Path file, String template) {
        Sandbox.append(file, fill(template));
    }

    /** Statements end with a semicolon at the end of a line, and backticks stand for SQL's quotes. */
    void sql(Connection database, String template) {
        for (String statement : fill(template).replace('`', '\'').split(";\n")) {
            Sandbox.unchecked(() -> {
                try (Statement running = database.createStatement()) {
                    return running.execute(statement);
                }
            });
        }
    }

    Connection open(Path file) {
        return Sandbox.unchecked(() -> {
            Files.createDirectories(file.getParent());
            return DriverManager.getConnection("jdbc:sqlite:" + file);
        });
    }

    Path database(String inHome, String template) {
        Path file = repository.home.resolve(inHome);
        return Sandbox.unchecked(() -> {
            try (Connection database = open(file)) {
                sql(database, template);
            }
            return file;
        });
    }

    /** By layout, what writes it. */
    Map<String, Supplier<Path>> layouts() {
        Map<String, Supplier<Path>> layouts = new TreeMap<>(Map.of(
                "gemini-cli log",
                this::gemini,
                "gemini-cli object",
                this::geminiObject,
                "copilot-cli log",
                this::copilot,
                "cursor transcript",
                this::cursor,
                "cursor database",
                this::cursorDatabase,
                "opencode database",
                this::openCode,
                "opencode storage",
                this::openCodeStorage,
                "kiro log",
                this::kiro,
                "kiro database",
                this::kiroDatabase,
                "aider history",
                this::aider));
        layouts.put("kiro editor", this::kiroEditor);
        return layouts;
    }

    private static final String GEMINI_USER =
            "{'id':'u1','timestamp':'$TIME','type':'user','content':[{'text':'$REQUEST'}]}";
    private static final String GEMINI_ANSWER =
            "{'id':'g1','timestamp':'$TIME','type':'gemini','content':'$ANSWER','model':'m','tokens':{'input':30,'cached':20,'output':5,'thoughts':2},"
                    + "'toolCalls':[{'id':'c1','name':'write_file','status':'success','args':{'file_path':'a.txt','content':'$LINE'}}]}";

    Path gemini() {
        write(".gemini/tmp/repo/.project_root", "$ROOT");
        return write(
                ".gemini/tmp/repo/chats/session-1.jsonl",
                String.join(
                        "\n",
                        "{'sessionId':'gem-1','projectHash':'x','startTime':'$TIME'}",
                        "{'$set':{'messages':[{'id':'x','type':'user','content':[{'text':'<session_context>\\nfiles\\n</session_context>'}]}]}}",
                        GEMINI_USER,
                        "{'id':'g1','type':'gemini','content':'It is'}",
                        GEMINI_ANSWER,
                        ""));
    }

    Path geminiObject() {
        String hash = HexFormat.of()
                .formatHex(DigestUtils.getSha256Digest()
                        .digest(repository.folder.toString().getBytes(UTF_8)));
        return write(
                ".gemini/tmp/" + hash + "/chats/session-1.json",
                "{'sessionId':'gem-1','projectHash':'x','startTime':'$TIME','messages':[\n" + GEMINI_USER + ",\n"
                        + GEMINI_ANSWER + "]}");
    }

    Path copilot() {
        return write(".copilot/session-state/cop-1/events.jsonl", """
                {'type':'session.start','id':'1','timestamp':'$TIME','data':{'sessionId':'cop-1','context':{'cwd':'$ROOT','branch':'main'}}}
                {'type':'system.message','id':'2','data':{'content':'You are helpful'}}
                {'type':'user.message','id':'3','parentId':'2','data':{'content':'$REQUEST','transformedContent':'<x>'}}
                {'type':'tool.execution_start','id':'4','data':{'toolCallId':'c','toolName':'create','arguments':{'path':'$ROOT/a.txt','file_text':'$LINE'}}}
                {'type':'tool.execution_complete','id':'5','data':{'toolCallId':'c','success':true}}
                {'type':'assistant.message','id':'6','data':{'content':'$ANSWER','model':'m','outputTokens':7}}
                """);
    }

    String cursorFolder() {
        return ".cursor/projects/" + repository.folder.toString().substring(1).replaceAll("[^A-Za-z0-9]", "-")
                + "/agent-transcripts/";
    }

    Path cursor() {
        return write(cursorFolder() + "cur-1/cur-1.jsonl", """
                {'role':'user','message':{'content':[{'type':'text','text':'<user_query>\\n$REQUEST\\n</user_query>'}]}}
                {'role':'assistant','message':{'content':[{'type':'text','text':'[REDACTED]'},{'type':'tool_use','name':'Write','input':{'path':'$ROOT/a.txt','contents':'$LINE'}}]}}
                {'role':'assistant','message':{'content':[{'type':'text','text':'$ANSWER\\n\\n[REDACTED]'}]}}
                {'type':'turn_ended'}
                """);
    }

    Path cursorDatabase() {
        return database(".config/Cursor/User/globalStorage/state.vscdb", """
                CREATE TABLE ItemTable (key TEXT UNIQUE, value BLOB);
                CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB);
                INSERT INTO ItemTable VALUES (`cursorAuth/accessToken`, `swordfish`), (`composer.composerHeaders`, `{'allComposers':[
                  {'composerId':'cur-1','createdAt':$MILLIS,'workspaceIdentifier':{'uri':{'fsPath':'$ROOT'}}},
                  {'composerId':'other','workspaceIdentifier':{'uri':{'fsPath':'/elsewhere'}}}]}`);
                INSERT INTO cursorDiskKV VALUES (`bubbleId:other:z`, `{'type':1,'text':'swordfish'}`), (`composer.content.abc`, `$LINE`),
                  (`composerData:cur-1`, `{'createdAt':$MILLIS,'modelConfig':{'modelName':'m'},'fullConversationHeadersOnly':[{'bubbleId':'z'},{'bubbleId':'y'},{'bubbleId':'x'}]}`),
                  (`bubbleId:cur-1:z`, `{'type':1,'text':'$REQUEST'}`), (`bubbleId:cur-1:x`, CAST(`{'type':2,'text':'$ANSWER\\n'}` AS BLOB)),
                  (`bubbleId:cur-1:y`, `{'type':2,'toolFormerData':{'name':'edit_file_v2','status':'completed','params':'{\\'relativeWorkspacePath\\':\\'a.txt\\'}','result':'{\\'afterContentId\\':\\'composer.content.abc\\'}'}}`);
                """);
    }

    static final String OPENCODE_FILE = ".local/share/opencode/opencode.db";
    private static final String OPENCODE_ANSWER =
            "{'role':'assistant','modelID':'m','time':{'created':$MILLIS},'tokens':{'input':10,'output':5,'reasoning':2,'cache':{'read':20}}}";
    private static final String OPENCODE_EDIT =
            "{'type':'tool','tool':'write','callID':'c','state':{'status':'completed','input':{'filePath':'a.txt','content':'$LINE'}}}";

    Path openCode() {
        return database(OPENCODE_FILE, """
                PRAGMA journal_mode = WAL;
                CREATE TABLE account (token TEXT);
                CREATE TABLE session (id TEXT, parent_id TEXT, directory TEXT, title TEXT, time_created INTEGER, time_updated INTEGER);
                CREATE TABLE message (id TEXT, session_id TEXT, time_created INTEGER, data TEXT);
                CREATE TABLE part (id TEXT, message_id TEXT, session_id TEXT, data TEXT);
                INSERT INTO account VALUES (`swordfish`);
                INSERT INTO session VALUES (`ses_1`, NULL, `$ROOT`, `Cap`, $MILLIS, $MILLIS), (`ses_2`, NULL, `/elsewhere`, `swordfish`, 1, 1);
                INSERT INTO message VALUES (`m1`, `ses_1`, 1, `{'role':'user'}`), (`m2`, `ses_1`, 2, `%s`);
                INSERT INTO part VALUES (`p1`, `m1`, `ses_1`, `{'type':'text','text':'$REQUEST'}`), (`p0`, `m1`, `ses_1`, `{'type':'text','text':'swordfish','synthetic':true}`),
                  (`p2`, `m2`, `ses_1`, `%s`), (`p3`, `m2`, `ses_1`, `{'type':'text','text':'$ANSWER'}`);
                """.formatted(OPENCODE_ANSWER, OPENCODE_EDIT));
    }

    Path openCodeStorage() {
        String storage = ".local/share/opencode/storage/";
        write(storage + "session/global/ses_1.json", "{'id':'ses_1','directory':'$ROOT','time':{'created':$MILLIS}}");
        write(storage + "message/ses_1/m1.json", "{'role':'user'}");
        write(storage + "message/ses_1/m2.json", OPENCODE_ANSWER);
        write(storage + "part/m1/p1.json", "{'type':'text','text':'$REQUEST'}");
        write(storage + "part/m2/p3.json", "{'type':'text','text':'$ANSWER'}");
        return write(storage + "part/m2/p2.json", OPENCODE_EDIT);
    }

    Path kiro() {
        write(
                ".kiro/sessions/cli/kiro-1.json",
                "{'session_id':'kiro-1','cwd':'$ROOT','session_state':{'rts_model_state':{'model_info':{'model_id':'m'}}}}");
        return write(".kiro/sessions/cli/kiro-1.jsonl", """
                {'kind':'Prompt','data':{'message_id':'1','content':[{'kind':'text','data':'$REQUEST'}],'meta':{'timestamp':1770000000}}}
                {'kind':'AssistantMessage','data':{'message_id':'2','content':[{'kind':'toolUse','data':{'toolUseId':'c','name':'write','input':{'command':'create','path':'a.txt','content':'$LINE'}}}]}}
                {'kind':'ToolResults','data':{'message_id':'3','content':[{'kind':'toolResult','data':{'toolUseId':'c','status':'success'}}]}}
                {'kind':'AssistantMessage','data':{'message_id':'4','content':[{'kind':'text','data':'$ANSWER'}]}}
                """);
    }

    Path kiroDatabase() {
        return database(".local/share/kiro-cli/data.sqlite3", """
                CREATE TABLE conversations_v2 (key TEXT, conversation_id TEXT, value TEXT, created_at INTEGER, updated_at INTEGER);
                INSERT INTO conversations_v2 VALUES (`$ROOT`, `kiro-2`, `{'history':[{'user':{'timestamp':'$TIME','content':{'Prompt':{'prompt':'$REQUEST'}}},
                  'assistant':{'ToolUse':{'content':'$ANSWER','tool_uses':[{'id':'c','name':'fs_write','args':{'path':'a.txt','file_text':'$LINE'}}]}}}]}`, $MILLIS, $MILLIS);
                """);
    }

    Path kiroEditor() {
        write(".kiro/sessions/abc/sess_3/session.json", "{'workspacePaths':['$ROOT'],'modelId':'m'}");
        return write(".kiro/sessions/abc/sess_3/messages.jsonl", """
                {'timestamp':'$TIME','payload':{'type':'user','content':'$REQUEST'}}
                {'timestamp':'$TIME','payload':{'type':'tool_call','toolName':'fsWrite','args':{'path':'a.txt','text':'$LINE'}}}
                {'timestamp':'$TIME','payload':{'type':'assistant','content':'$ANSWER'}}
                """);
    }

    Path aider() {
        return Sandbox.write(repository.folder.resolve(".aider.chat.history.md"), fill("""

                # aider chat started at 2026-02-02 02:40:00

                > aider --api-key swordfish \s
                > Model: m with diff edit format \s

                #### /add a.txt \s

                #### $REQUEST \s

                $ANSWER

                a.txt
                ```text
                <<<<<<< SEARCH
                =======
                $LINE
                >>>>>>> REPLACE
                ```

                > Tokens: 2.5k sent, 7 received. \s
                > Applied edit to a.txt \s
                """));
    }
}
