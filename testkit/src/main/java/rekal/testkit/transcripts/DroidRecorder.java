package rekal.testkit.transcripts;

import static rekal.testkit.Jsons.object;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Droid's log, and the settings beside it, which count the session's tokens. */
final class DroidRecorder extends Recorder {
    private final List<Object> records = new ArrayList<>();
    private Map<String, Object> origin = Map.of();
    private String lastMessage;
    private String beforeLastPrompt;
    private int lastPrompt;
    private int sessionTokens;

    DroidRecorder(Fixtures fixtures, Instant start) {
        super(fixtures, start);
    }

    @Override
    public Map<Feature, String> lacks() {
        return Map.of();
    }

    @Override
    public void prompt(String text) {
        typed(List.of(textBlock(text)));
    }

    @Override
    public void prompt(String text, String injected) {
        typed(List.of(textBlock("<system-reminder>\n" + injected + "\n</system-reminder>"), textBlock(text)));
    }

    private void typed(List<?> blocks) {
        lastPrompt = records.size();
        beforeLastPrompt = lastMessage;
        message("user", blocks);
    }

    @Override
    public void answer(String text) {
        respond(textBlock(text));
    }

    @Override
    public void edit(Path file, String before, String after) {
        String call = call("Edit", json("{'file_path':?,'old_str':?,'new_str':?}", file, before, after));
        result(call, jsonText("{'success':true,'file_path':?}", file));
    }

    @Override
    public void fail(String command, String output) {
        result(
                call("Execute", json("{'command':?}", command)),
                "Error: Command failed (exit code: 2)\n" + output + "\n\n[Process exited with code 2]");
    }

    @Override
    public void ask(String question, String chosen, String other) {
        String questionnaire =
                "1. [question] %s\n[topic] Choice\n[option] %s\n[option] %s".formatted(question, chosen, other);
        result(
                call("AskUser", json("{'questionnaire':?}", questionnaire)),
                "1. [question] " + question + "\n[answer] " + chosen);
    }

    @Override
    public void rewind() {
        cut(records, lastPrompt);
        lastMessage = beforeLastPrompt;
        fork();
    }

    @Override
    public boolean rewindsIntoANewSession() {
        return true;
    }

    @Override
    public void fork() {
        origin = object("parent", session, "forkedAtMessageId", lastMessage);
        sessionTokens = 0;
        startSession();
    }

    @Override
    public void compact(String summary) {
        add(json(
                "{'type':'compaction_state','id':?,'timestamp':?,'summaryText':?,'summaryKind':'llm_summary','anchorMessage':{'id':?}}",
                newId(),
                tick(),
                summary,
                lastMessage));
    }

    @Override
    public void delegate(String task, String report) {
        String call = call("Task", json("{'subagent_type':'worker','description':'Look','prompt':?}", task));
        DroidRecorder subagent = new DroidRecorder(fixtures, tick());
        subagent.origin = object("callingSessionId", session, "callingToolUseId", call);
        runSubagent(subagent, task, report);
        result(call, report);
    }

    private String call(String tool, Object input) {
        String call = "toolu_" + newId();
        respond(json("{'type':'tool_use','id':?,'name':?,'input':?}", call, tool, input));
        return call;
    }

    private void result(String call, String output) {
        message("user", List.of(json("{'type':'tool_result','tool_use_id':?,'content':?}", call, output)));
    }

    private void respond(Object block) {
        sessionTokens += spend();
        message("assistant", List.of(block));
    }

    private void message(String role, List<?> blocks) {
        String follows = lastMessage;
        lastMessage = newId();
        add(json(
                "{'type':'message','id':?,'timestamp':?,'message':{'role':?,'content':?},'parentId':?}",
                lastMessage,
                tick(),
                role,
                blocks,
                follows));
    }

    private void add(Object record) {
        records.add(record);
        Map<String, Object> header =
                object("type", "session_start", "id", session, "title", "New Session", "cwd", folder);
        header.putAll(origin);
        String stem = ".factory/sessions/" + folder.replace('/', '-') + "/" + session;
        writeLog(stem + ".jsonl", header, records);
        write(
                stem + ".settings.json",
                json("{'model':'m','tokenUsage':{'inputTokens':30,'outputTokens':?}}", sessionTokens));
    }
}
