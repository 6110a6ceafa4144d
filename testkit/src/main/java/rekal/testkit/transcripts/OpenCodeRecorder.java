package rekal.testkit.transcripts;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The database of OpenCode 1, or of its fork Kilo. */
final class OpenCodeRecorder extends Recorder {
    /** Its id is its time and its session's, so a copy gets a new one. */
    private record Message(long millis, String info, List<?> parts) {}

    private final String name;
    private final List<Message> messages = new ArrayList<>();
    private int lastPrompt;

    OpenCodeRecorder(String name, Fixtures fixtures, Instant start) {
        super(fixtures, start);
        this.name = name;
    }

    @Override
    public Map<Feature, String> lacks() {
        return Map.of();
    }

    @Override
    public void prompt(String text) {
        lastPrompt = messages.size();
        user(textBlock(text));
    }

    @Override
    public void prompt(String text, String injected) {
        lastPrompt = messages.size();
        user(textBlock(text), json("{'type':'text','synthetic':true,'text':?}", injected));
    }

    @Override
    public void answer(String text) {
        assistant(textBlock(text), false);
    }

    @Override
    public void edit(Path file, String before, String after) {
        call(
                "edit",
                json("{'filePath':?,'oldString':?,'newString':?}", file, before, after),
                "Edit applied successfully.",
                json("{'diff':?}", "--- %s\n+++ %<s\n%s".formatted(file, hunk(before, after))));
    }

    @Override
    public void fail(String command, String output) {
        call("bash", json("{'command':?}", command), output + "\n", json("{'exit':2}"));
    }

    @Override
    public void ask(String question, String chosen, String other) {
        Object questions = json("""
                {'questions':[{'question':?,'header':'Choice',
                'options':[{'label':?,'description':''},{'label':?,'description':''}]}]}""", question, chosen, other);
        String output = "User has answered your questions: \"%s\"=\"%s\".".formatted(question, chosen);
        call("question", questions, output, json("{'answers':[[?]]}", chosen));
    }

    /** The rows go with the next prompt. */
    @Override
    public void rewind() {
        cut(messages, lastPrompt);
    }

    @Override
    public void fork() {
        startSession();
    }

    @Override
    public void compact(String summary) {
        user(json("{'type':'compaction','auto':false}"));
        assistant(textBlock(summary), true);
    }

    @Override
    public void delegate(String task, String report) {
        String id = runSubagent(new OpenCodeRecorder(name, fixtures, tick()), task, report);
        call(
                "task",
                json("{'description':'Look','subagent_type':'explore','prompt':?}", task),
                "<task_result>\n" + report + "\n</task_result>",
                json("{'sessionId':?}", id));
    }

    private void call(String tool, Object input, String output, Object metadata) {
        long start = tick().toEpochMilli();
        Object part = json("""
                {'type':'tool','tool':?,'callID':?,
                'state':{'status':'completed','input':?,'output':?,'metadata':?,'time':{'start':?,'end':?}}}""", tool, "call_" + newId(), input, output, metadata, start + 1, start + 2);
        respond(start, part, false);
    }

    private void user(Object... parts) {
        long millis = tick().toEpochMilli();
        messages.add(new Message(millis, jsonText("{'role':'user','time':{'created':?}}", millis), List.of(parts)));
    }

    private void assistant(Object part, boolean isSummary) {
        respond(tick().toEpochMilli(), part, isSummary);
    }

    private void respond(long millis, Object part, boolean isSummary) {
        Object tokens = json("{'input':30,'output':?,'reasoning':0,'cache':{'read':0,'write':0}}", spend());
        String info = jsonText(
                "{'role':'assistant','summary':?,'modelID':'m','path':{'cwd':?},'time':{'created':?},'tokens':?}",
                isSummary,
                folder,
                millis,
                tokens);
        messages.add(new Message(
                millis,
                info,
                List.of(json("{'type':'step-start'}"), part, json("{'type':'step-finish','tokens':?}", tokens))));
        save();
    }

    private void save() {
        SqliteRows rows = new SqliteRows(fixtures, ".local/share/" + name + "/" + name + ".db");
        rows.put(
                "session",
                "id, parent_id, directory, time_created, time_updated",
                session,
                parent,
                folder,
                began.toEpochMilli(),
                now().toEpochMilli());
        for (String table : List.of(
                "message (id UNIQUE, session_id, time_created, data)",
                "part (id UNIQUE, message_id, session_id, data)")) {
            rows.run("CREATE TABLE IF NOT EXISTS " + table);
        }
        rows.run("DELETE FROM message WHERE session_id = ?", session)
                .run("DELETE FROM part WHERE session_id = ?", session);
        for (Message message : messages) {
            String id = "msg_" + message.millis + session;
            rows.run("INSERT INTO message VALUES (?, ?, ?, ?)", id, session, message.millis, message.info);
            for (int at = 0; at < message.parts.size(); at++) {
                rows.run(
                        "INSERT INTO part VALUES (?, ?, ?, ?)",
                        "prt_" + id + at,
                        id,
                        session,
                        message.parts.get(at).toString());
            }
        }
        rows.write();
    }
}
