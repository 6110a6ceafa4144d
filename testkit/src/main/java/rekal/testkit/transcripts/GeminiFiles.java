package rekal.testkit.transcripts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static rekal.testkit.Jsons.object;
import static rekal.testkit.transcripts.RewindingAgents.all;
import static rekal.testkit.transcripts.RewindingAgents.ifEdits;

import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.RewindingAgents.Exchange;

/** Gemini CLI's sample chats. */
public final class GeminiFiles {
    private static final String USER = "{'id':'u1','timestamp':'$TIME','type':'user','content':[{'text':'$REQUEST'}]}";
    private static final String ANSWER =
            "{'id':'g1','timestamp':'$TIME','type':'gemini','content':'$ANSWER','model':'m','tokens':{'input':30,'cached':20,'output':5,'thoughts':2},"
                    + "'toolCalls':[{'id':'c1','name':'write_file','status':'success','args':{'file_path':'a.txt','content':'$LINE'}}]}";

    private GeminiFiles() {}

    public static Path log(Fixtures fixtures) {
        fixtures.write(".gemini/tmp/repo/.project_root", "$ROOT");
        return fixtures.write(
                ".gemini/tmp/repo/chats/session-1.jsonl",
                String.join(
                        "\n",
                        "{'sessionId':'gem-1','projectHash':'x','startTime':'$TIME'}",
                        "{'$set':{'messages':[{'id':'x','type':'user','content':[{'text':'<session_context>\\nfiles\\n</session_context>'}]}]}}",
                        USER,
                        "{'id':'g1','type':'gemini','content':'It is'}",
                        ANSWER,
                        ""));
    }

    public static Path chatObject(Fixtures fixtures) {
        byte[] folder = fixtures.folder.toString().getBytes(UTF_8);
        String hash = HexFormat.of()
                .formatHex(Sandbox.unchecked(() -> MessageDigest.getInstance("SHA-256"))
                        .digest(folder));
        return fixtures.write(
                ".gemini/tmp/" + hash + "/chats/session-1.json",
                "{'sessionId':'gem-1','projectHash':'x','startTime':'$TIME','messages':[\n" + USER + ",\n" + ANSWER
                        + "]}");
    }

    static void rewindingObject(RewindingAgents story) {
        Sandbox.write(story.home(".gemini/tmp/rewinds/.project_root"), story.folder);
        String name = ".gemini/tmp/rewinds/chats/session-" + story.id;
        Map<String, Object> header =
                object("sessionId", story.id, "projectHash", "x", "startTime", story.start.toString());
        Object call = object(
                "id", story.id, "name", "write_file", "args", object("file_path", story.file, "content", story.text));
        Function<Exchange, List<?>> messages = each -> List.of(
                object("id", each.id(), "timestamp", each.millis(), "type", "user", "content", each.prompt()),
                object(
                        "id",
                        each.answerId(),
                        "type",
                        "gemini",
                        "content",
                        each.answer(),
                        "toolCalls",
                        ifEdits(each, call)));
        story.rewritten(exchanges -> {
            header.put("messages", all(exchanges, messages));
            story.write(name + ".json", header);
        });
    }
}
