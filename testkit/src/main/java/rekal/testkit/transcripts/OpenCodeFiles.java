package rekal.testkit.transcripts;

import static rekal.testkit.Jsons.object;
import static rekal.testkit.transcripts.RewindingAgents.block;
import static rekal.testkit.transcripts.RewindingAgents.ifEdits;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import rekal.testkit.Jsons;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.RewindingAgents.Exchange;

/** The sample databases and files of OpenCode, and of its fork Kilo. */
public final class OpenCodeFiles {
    private static final String ANSWER =
            "{'role':'assistant','modelID':'m','time':{'created':$MILLIS},'tokens':{'input':10,'output':5,'reasoning':2,'cache':{'read':20}}}";
    private static final String EDIT =
            "{'type':'tool','tool':'write','callID':'c','state':{'status':'completed','input':{'filePath':'a.txt','content':'$LINE'}}}";

    private OpenCodeFiles() {}

    public static Path database(Fixtures fixtures) {
        return fixtures.database(Fixtures.OPENCODE_FILE, """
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
                """.formatted(ANSWER, EDIT));
    }

    public static Path storage(Fixtures fixtures) {
        String storage = ".local/share/opencode/storage/";
        fixtures.write(
                storage + "session/global/ses_1.json", "{'id':'ses_1','directory':'$ROOT','time':{'created':$MILLIS}}");
        fixtures.write(storage + "message/ses_1/m1.json", "{'role':'user'}");
        fixtures.write(storage + "message/ses_1/m2.json", ANSWER);
        fixtures.write(storage + "part/m1/p1.json", "{'type':'text','text':'$REQUEST'}");
        fixtures.write(storage + "part/m2/p3.json", "{'type':'text','text':'$ANSWER'}");
        return fixtures.write(storage + "part/m2/p2.json", EDIT);
    }

    public static GrowingTranscript kiloDatabase(Fixtures fixtures) {
        String database = ".local/share/kilo/kilo.db";
        Path file = fixtures.database(database, """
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
                """);
        return new GrowingTranscript(file, () -> fixtures.database(database, """
                INSERT INTO message VALUES (`m3`, `ses_1`, $MILLIS, `{'role':'user'}`);
                INSERT INTO part VALUES (`p5`, `m3`, `ses_1`, `{'type':'text','text':'$FOLLOW_UP'}`);
                """));
    }

    /** A message of OpenCode's, with its parts in order. */
    private record Message(String id, long millis, Map<String, Object> info, List<?> parts) {}

    private static List<Message> messages(RewindingAgents story, Exchange exchange) {
        Object state = object("status", "completed", "input", object("filePath", story.file, "content", story.text));
        List<Object> answer = new ArrayList<>(List.of(block(exchange.answer())));
        answer.addAll(ifEdits(exchange, object("type", "tool", "tool", "write", "callID", story.id, "state", state)));
        long at = exchange.millis();
        return List.of(
                new Message(
                        exchange.id(),
                        at,
                        object("role", "user", "time", object("created", at)),
                        List.of(block(exchange.prompt()))),
                new Message(
                        exchange.answerId(),
                        at + 1,
                        object("role", "assistant", "time", object("created", at + 1)),
                        answer));
    }

    static void rewindingStorage(RewindingAgents story) {
        String storage = ".local/share/opencode/storage/";
        story.write(
                storage + "session/global/" + story.id + ".json", object("id", story.id, "directory", story.folder));
        Function<Message, Path> fileOf =
                message -> story.home(storage + "message/" + story.id + "/" + message.id + ".json");
        Consumer<Exchange> say = exchange -> messages(story, exchange).forEach(message -> {
            Sandbox.write(fileOf.apply(message), Jsons.write(message.info));
            for (int at = 0; at < message.parts.size(); at++) {
                story.write(storage + "part/" + message.id + "/" + at + ".json", message.parts.get(at));
            }
        });
        story.keptAnd(story.undone).forEach(say);
        story.between.run();
        messages(story, story.undone)
                .forEach(message -> Sandbox.unchecked(() -> Files.deleteIfExists(fileOf.apply(message))));
        say.accept(story.next);
    }
}
