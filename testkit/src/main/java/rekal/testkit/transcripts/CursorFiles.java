package rekal.testkit.transcripts;

import static rekal.testkit.Jsons.object;
import static rekal.testkit.transcripts.RewindingAgents.all;
import static rekal.testkit.transcripts.RewindingAgents.lines;
import static rekal.testkit.transcripts.RewindingAgents.writtenAt;

import java.nio.file.Path;
import java.util.List;
import rekal.testkit.Sandbox;

/** Cursor's sample transcripts and databases. */
public final class CursorFiles {
    private CursorFiles() {}

    public static String projectFolder(Fixtures fixtures) {
        return ".cursor/projects/" + fixtures.folder.toString().substring(1).replaceAll("[^A-Za-z0-9]", "-")
                + "/agent-transcripts/";
    }

    public static Path transcript(Fixtures fixtures) {
        return fixtures.write(projectFolder(fixtures) + "cur-1/cur-1.jsonl", """
                {'role':'user','message':{'content':[{'type':'text','text':'<user_query>\\n$REQUEST\\n</user_query>'}]}}
                {'role':'assistant','message':{'content':[{'type':'text','text':'[REDACTED]'},{'type':'tool_use','name':'Write','input':{'path':'$ROOT/a.txt','contents':'$LINE'}}]}}
                {'role':'assistant','message':{'content':[{'type':'text','text':'$ANSWER\\n\\n[REDACTED]'}]}}
                {'type':'turn_ended'}
                """);
    }

    public static Path database(Fixtures fixtures) {
        return fixtures.database(".config/Cursor/User/globalStorage/state.vscdb", """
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

    static void rewindingTranscript(RewindingAgents story) {
        Path transcript = story.home(projectFolder(story.fixtures) + story.id + "/" + story.id + ".jsonl");
        story.rewritten(exchanges -> {
            Sandbox.write(
                    transcript,
                    lines(all(
                            exchanges,
                            each -> List.of(
                                    object(
                                            "role",
                                            "user",
                                            "message",
                                            object("content", "<user_query>" + each.prompt() + "</user_query>")),
                                    object(
                                            "role",
                                            "assistant",
                                            "message",
                                            object("content", story.blocks(each, "Write", "path", "contents")))))));
            writtenAt(transcript, exchanges.getLast().time());
        });
    }
}
