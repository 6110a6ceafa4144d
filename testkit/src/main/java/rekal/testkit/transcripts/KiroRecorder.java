package rekal.testkit.transcripts;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The log of Kiro's command, and the description beside it. It counts no tokens, and only prompts have times. */
final class KiroRecorder extends Recorder {
    private final List<Object> entries = new ArrayList<>();
    private String original;
    private int lastPrompt;

    KiroRecorder(Fixtures fixtures, Instant start) {
        super(fixtures, start);
    }

    @Override
    public Map<Feature, String> lacks() {
        return Map.of(
                Feature.INJECTED_BLOCK, "the log has no steering files or other context",
                Feature.QUESTION, "the command has no tool for it",
                Feature.FORK, "it has none: only a rewind copies a session");
    }

    @Override
    public void prompt(String text) {
        lastPrompt = entries.size();
        add(
                "Prompt",
                json(
                        "{'message_id':?,'content':[{'kind':'text','data':?}],'meta':{'timestamp':?}}",
                        newId(),
                        text,
                        tick().getEpochSecond()));
    }

    @Override
    public void answer(String text) {
        message("AssistantMessage", "text", text);
    }

    @Override
    public void edit(Path file, String before, String after) {
        String call =
                call("write", json("{'command':'strReplace','path':?,'oldStr':?,'newStr':?}", file, before, after));
        result(call, "text", "Successfully replaced 1 occurrence(s) in " + file + ".");
    }

    @Override
    public void fail(String command, String output) {
        result(
                call("shell", json("{'command':?}", command)),
                "json",
                json("{'exit_status':'exit status: 2','stdout':'','stderr':?}", output + "\n"));
    }

    @Override
    public void rewind() {
        cut(entries, lastPrompt);
        original = session;
        startSession();
    }

    @Override
    public boolean rewindsIntoANewSession() {
        return true;
    }

    @Override
    public void compact(String summary) {
        add("Compaction", json("{'summary':?,'messages_snapshot':[]}", summary));
    }

    @Override
    public void delegate(String task, String report) {
        String call = call(
                "subagent",
                json("{'task':?,'stages':[{'name':'look','role':'kiro_default','prompt_template':?}]}", task, task));
        runSubagent(new KiroRecorder(fixtures, tick()), task, report);
        result(call, "text", report);
    }

    private String call(String tool, Object input) {
        String call = "tooluse_" + newId();
        message("AssistantMessage", "toolUse", json("{'toolUseId':?,'name':?,'input':?}", call, tool, input));
        return call;
    }

    private void result(String call, String kind, Object output) {
        message(
                "ToolResults",
                "toolResult",
                json("{'toolUseId':?,'content':[{'kind':?,'data':?}],'status':'success'}", call, kind, output));
    }

    private void message(String kind, String blockKind, Object block) {
        add(kind, json("{'message_id':?,'content':[{'kind':?,'data':?}]}", newId(), blockKind, block));
    }

    /** The reason is "subagent" also for a session that a person started. */
    private void add(String kind, Object data) {
        entries.add(json("{'version':'v1','kind':?,'data':?}", kind, data));
        String stem = ".kiro/sessions/cli/" + session;
        write(
                stem + ".json",
                json(
                        "{'session_id':?,'cwd':?,'created_at':?,'parent_session_id':?,'session_created_reason':?}",
                        session,
                        folder,
                        began,
                        original == null ? parent : original,
                        original == null ? "subagent" : "rewind"));
        writeLog(stem + ".jsonl", entries);
    }
}
