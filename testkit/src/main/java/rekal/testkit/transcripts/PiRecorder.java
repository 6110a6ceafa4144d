package rekal.testkit.transcripts;

import static rekal.testkit.Jsons.object;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Pi's log, whose entries form a tree. */
final class PiRecorder extends Recorder {
    private final Map<String, Object> entries = new LinkedHashMap<>();

    /** The ids from the root to the entry that the conversation goes on from. */
    private final List<String> branch = new ArrayList<>();

    private Path original;
    private int lastPrompt;

    PiRecorder(Fixtures fixtures, Instant start) {
        super(fixtures, start);
    }

    @Override
    public Map<Feature, String> lacks() {
        return Map.of(
                Feature.QUESTION, "only extensions ask, each in its own way",
                Feature.SUBAGENT, "only extensions start one, each in its own way");
    }

    @Override
    public void prompt(String text) {
        lastPrompt = branch.size();
        add(
                "message",
                "message",
                json("{'role':'user','content':[?],'timestamp':?}", textBlock(text), now().toEpochMilli()));
    }

    @Override
    public void prompt(String text, String injected) {
        prompt("<file name=\"" + folder + "/notes.md\">\n" + injected + "\n</file>\n" + text);
    }

    @Override
    public void answer(String text) {
        respond(textBlock(text), "stop");
    }

    @Override
    public void edit(Path file, String before, String after) {
        call(
                "edit",
                json("{'path':?,'edits':[{'oldText':?,'newText':?}]}", file, before, after),
                "Successfully replaced 1 block(s) in " + file + ".",
                json("{'diff':?}", prefixed("-1 ", before) + "\n" + prefixed("+1 ", after)),
                false);
    }

    @Override
    public void fail(String command, String output) {
        call("bash", json("{'command':?}", command), output + "\n\nCommand exited with code 2", json("{}"), true);
    }

    @Override
    public void rewind() {
        cut(branch, lastPrompt);
    }

    @Override
    public void fork() {
        original = fixtures.home.resolve(log());
        entries.keySet().retainAll(branch);
        startSession();
    }

    @Override
    public void compact(String summary) {
        add("compaction", "summary", summary, "firstKeptEntryId", branch.get(lastPrompt));
    }

    private void call(String tool, Object arguments, String output, Object details, boolean failed) {
        String call = "toolu_" + newId();
        respond(json("{'type':'toolCall','id':?,'name':?,'arguments':?}", call, tool, arguments), "toolUse");
        add(
                "message",
                "message",
                json(
                        "{'role':'toolResult','toolCallId':?,'toolName':?,'content':[?],'details':?,'isError':?,'timestamp':?}",
                        call,
                        tool,
                        textBlock(output),
                        details,
                        failed,
                        now().toEpochMilli()));
    }

    private void respond(Object block, String stopReason) {
        add(
                "message",
                "message",
                json(
                        "{'role':'assistant','content':[?],'model':'m','usage':{'input':30,'output':?},'stopReason':?,'timestamp':?}",
                        block,
                        spend(),
                        stopReason,
                        now().toEpochMilli()));
    }

    private String log() {
        return ".pi/agent/sessions/-" + folder.replace('/', '-') + "--/" + began.toEpochMilli() + "_" + session
                + ".jsonl";
    }

    private void add(String type, Object... fields) {
        String id = newId().substring(0, 8);
        Map<String, Object> entry = object(
                "type",
                type,
                "id",
                id,
                "parentId",
                branch.isEmpty() ? null : branch.getLast(),
                "timestamp",
                tick().toString());
        entry.putAll(object(fields));
        entries.put(id, entry);
        branch.add(id);
        Object header = json(
                "{'type':'session','version':3,'id':?,'timestamp':?,'cwd':?,'parentSession':?}",
                session,
                began,
                folder,
                original);
        writeLog(log(), header, List.copyOf(entries.values()));
    }
}
