package rekal.testkit.transcripts;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The database of Cursor's editor, which counts no tokens. */
final class CursorRecorder extends Recorder {
    private static final String DATABASE = ".config/Cursor/User/globalStorage/state.vscdb";

    /** A bubble's id is its session's and its time, so a copy gets a new one. */
    private record Bubble(Instant time, int type, String text, String field, Object value) {}

    private final List<Bubble> bubbles = new ArrayList<>();
    private final List<String> subagents = new ArrayList<>();
    private int lastPrompt;

    CursorRecorder(Fixtures fixtures, Instant start) {
        super(fixtures, start);
    }

    @Override
    public Map<Feature, String> lacks() {
        return Map.of(Feature.COMPACTION, "its summaries stay on its servers");
    }

    @Override
    public void prompt(String text) {
        lastPrompt = bubbles.size();
        bubbles.add(new Bubble(tick(), 1, text, "cursorRules", List.of()));
    }

    /** The database keeps it beside the prompt. Only the transcripts have both in one text. */
    @Override
    public void prompt(String text, String injected) {
        lastPrompt = bubbles.size();
        bubbles.add(new Bubble(tick(), 1, text, "cursorRules", json("[{'name':'style','body':?}]", injected)));
    }

    @Override
    public void answer(String text) {
        bubbles.add(new Bubble(tick(), 2, text, "toolResults", List.of()));
        save();
    }

    @Override
    public void edit(Path file, String before, String after) {
        String oldKey = "composer.content." + newId();
        String newKey = "composer.content." + newId();
        new SqliteRows(fixtures, DATABASE)
                .put("cursorDiskKV", "key, value", oldKey, before)
                .put("cursorDiskKV", "key, value", newKey, after)
                .write();
        call(
                "edit_file_v2",
                jsonText("{'relativeWorkspacePath':?}", file),
                jsonText("{'beforeContentId':?,'afterContentId':?}", oldKey, newKey));
    }

    /** The call's status is "completed" all the same. */
    @Override
    public void fail(String command, String output) {
        call(
                "run_terminal_command_v2",
                jsonText("{'command':?,'cwd':''}", command),
                jsonText("{'output':?,'exitCode':2,'rejected':false,'notInterrupted':true}", output + "\n"));
    }

    @Override
    public void ask(String question, String chosen, String other) {
        call(
                "ask_question",
                jsonText("""
                        {'title':'Choice','questions':[{'id':'q','prompt':?,'options':[{'id':'a','label':?},{'id':'b','label':?}]}]}""", question, chosen, other),
                jsonText("{'answers':[{'questionId':'q','selectedOptionIds':['a'],'freeformText':''}]}"));
    }

    @Override
    public void rewind() {
        cut(bubbles, lastPrompt);
    }

    @Override
    public void fork() {
        startSession();
    }

    @Override
    public void delegate(String task, String report) {
        subagents.add(runSubagent(new CursorRecorder(fixtures, tick()), task, report));
        call(
                "task_v2",
                jsonText("{'description':'Look','prompt':?}", task),
                jsonText("{'agentId':?}", subagents.getLast()));
    }

    private void call(String tool, String arguments, String result) {
        bubbles.add(new Bubble(
                tick(),
                2,
                "",
                "toolFormerData",
                json(
                        "{'toolCallId':?,'status':'completed','name':?,'params':?,'result':?}",
                        "tool_" + newId(),
                        tool,
                        arguments,
                        result)));
        save();
    }

    private void save() {
        SqliteRows rows = new SqliteRows(fixtures, DATABASE);
        List<Object> order = new ArrayList<>();
        for (Bubble bubble : bubbles) {
            String id = session + "-" + bubble.time.toEpochMilli();
            order.add(json("{'bubbleId':?,'type':?}", id, bubble.type));
            rows.put(
                    "cursorDiskKV",
                    "key, value",
                    "bubbleId:" + session + ":" + id,
                    jsonText(
                            "{'bubbleId':?,'type':?,'createdAt':?,'text':?,'tokenCount':{'inputTokens':0,'outputTokens':0},?:?}",
                            id,
                            bubble.type,
                            bubble.time,
                            bubble.text,
                            bubble.field,
                            bubble.value));
        }
        rows.put(
                "cursorDiskKV",
                "key, value",
                "composerData:" + session,
                jsonText("""
                {'composerId':?,'createdAt':?,'status':'completed','modelConfig':{'modelName':'m'},
                'fullConversationHeadersOnly':?,'subagentComposerIds':?}""", session, began.toEpochMilli(), order, subagents));
        rows.put(
                "composerHeaders",
                "composerId, createdAt, lastUpdatedAt, isSubagent, value",
                session,
                began.toEpochMilli(),
                now().toEpochMilli(),
                parent == null ? 0 : 1,
                jsonText("{'workspaceIdentifier':{'uri':{'fsPath':?}}}", folder));
        rows.write();
    }
}
