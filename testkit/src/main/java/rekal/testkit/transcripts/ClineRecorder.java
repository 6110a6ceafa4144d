package rekal.testkit.transcripts;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Cline's session: a manifest, the messages, and beside them those of its subagents and its compacted history. */
final class ClineRecorder extends Recorder {
    private final List<Object> messages = new ArrayList<>();
    private Object metadata = json("{}");
    private Object summary;
    private int lastPrompt;

    ClineRecorder(Fixtures fixtures, Instant start) {
        super(fixtures, start);
    }

    @Override
    public Map<Feature, String> lacks() {
        return Map.of();
    }

    @Override
    public void prompt(String text) {
        lastPrompt = messages.size();
        user(List.of(textBlock(parent == null ? typed(text) : text)));
    }

    @Override
    public void prompt(String text, String injected) {
        lastPrompt = messages.size();
        user(List.of(
                textBlock(typed("<mode_notice>" + injected + "</mode_notice>\n" + text)),
                json("{'type':'file','path':'notes.md','content':?}", injected)));
    }

    private static String typed(String text) {
        return "<user_input mode=\"act\">" + text + "</user_input>";
    }

    @Override
    public void answer(String text) {
        assistant(textBlock(text));
    }

    @Override
    public void edit(Path file, String before, String after) {
        String call = call("editor", json("{'path':?,'old_text':?,'new_text':?}", file, before, after));
        String diff =
                "Edited " + file + "\n```diff\n" + prefixed("-1: ", before) + "\n" + prefixed("+1: ", after) + "\n```";
        result(call, "editor", jsonText("{'query':?,'result':?,'success':true}", "edit:" + file, diff));
    }

    @Override
    public void fail(String command, String output) {
        String call = call("run_commands", json("{'commands':[?]}", command));
        result(
                call,
                "run_commands",
                json("[{'query':?,'result':?,'error':'Command exited with code 2','success':false}]", command, output));
    }

    @Override
    public void ask(String question, String chosen, String other) {
        result(
                call("ask_question", json("{'question':?,'options':[?,?]}", question, chosen, other)),
                "ask_question",
                chosen);
    }

    @Override
    public void rewind() {
        cut(messages, lastPrompt);
        startSession();
        metadata = json("{}");
        summary = null;
    }

    @Override
    public boolean rewindsIntoANewSession() {
        return true;
    }

    @Override
    public void fork() {
        metadata = json("{'fork':{'forkedFromSessionId':?,'forkedAt':?,'source':'cli'}}", session, tick());
        startSession();
    }

    @Override
    public void compact(String text) {
        summary = json("""
                {'role':'user','content':[?],
                'metadata':{'kind':'compaction_summary','displayRole':'system','summary':?,'generatedAt':?}}""", textBlock("Context summary:\n\n" + text), text, tick().toEpochMilli());
        save();
    }

    @Override
    public void delegate(String task, String report) {
        String call = call("spawn_agent", json("{'systemPrompt':'Be brief.','task':?}", task));
        runSubagent(new ClineRecorder(fixtures, tick()), task, report);
        result(call, "spawn_agent", jsonText("{'text':?,'iterations':1,'finishReason':'completed'}", report));
    }

    private String call(String tool, Object input) {
        String call = newId();
        assistant(json("{'type':'tool_use','id':?,'name':?,'input':?}", call, tool, input));
        return call;
    }

    private void result(String call, String tool, Object content) {
        user(List.of(json("{'type':'tool_result','tool_use_id':?,'name':?,'content':?}", call, tool, content)));
    }

    private void user(List<?> blocks) {
        messages.add(json("{'id':?,'role':'user','content':?,'ts':?}", newId(), blocks, tick().toEpochMilli()));
        save();
    }

    private void assistant(Object block) {
        messages.add(json("""
                {'id':?,'role':'assistant','content':[?],'ts':?,'modelInfo':{'id':'m'},
                'metrics':{'inputTokens':30,'outputTokens':?}}""", newId(), block, tick().toEpochMilli(), spend()));
        save();
    }

    private void save() {
        String stem = ".cline/data/sessions/" + (parent == null ? session : parent) + "/" + session;
        if (parent != null) {
            write(
                    stem + ".messages.json",
                    json(
                            "{'version':1,'agent':'subagent','sessionId':?,'taskType':'subagent_task','messages':?}",
                            parent + "__" + session,
                            messages));
            return;
        }
        write(
                stem + ".json",
                json(
                        "{'version':1,'session_id':?,'started_at':?,'interactive':true,'cwd':?,'metadata':?}",
                        session,
                        began,
                        folder,
                        metadata));
        write(
                stem + ".messages.json",
                json("{'version':1,'agent':'lead','sessionId':?,'messages':?}", session, messages));
        if (summary != null) {
            write(
                    stem + ".compaction.json",
                    json("{'version':1,'conversation_id':?,'messages':[?]}", session, summary));
        }
    }
}
