package rekal.testkit.transcripts;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import rekal.testkit.Sandbox;

/** Gemini CLI's log, as its terminal interface writes it. */
final class GeminiRecorder extends Recorder {
    private static final String PROJECT = ".gemini/tmp/recorded/";

    private final List<Object> records = new ArrayList<>();
    private final List<String> history = new ArrayList<>();
    private String lastPromptId;
    private String lastPrompt;
    private String lastAnswer;

    GeminiRecorder(Fixtures fixtures, Instant start) {
        super(fixtures, start);
    }

    @Override
    public Map<Feature, String> lacks() {
        return Map.of();
    }

    @Override
    public void prompt(String text) {
        if (parent == null) {
            Sandbox.write(fixtures.home.resolve(PROJECT + ".project_root"), folder);
            write(PROJECT + "logs.json", json("[{'sessionId':?,'type':'user','message':?}]", session, text));
        }
        lastPrompt = text;
        lastPromptId = said("user", text);
    }

    @Override
    public void prompt(String text, String injected) {
        add(json(
                "{'$set':{'messages':[{'id':?,'timestamp':?,'type':'user','content':[{'text':?}]}]}}",
                nextId(),
                tick(),
                "<session_context>\n" + injected + "\n</session_context>"));
        prompt(text);
    }

    @Override
    public void answer(String text) {
        lastAnswer = text;
        add(json(
                "{'id':?,'timestamp':?,'type':'gemini','content':?,'tokens':{'input':30,'output':?},'model':'m'}",
                nextId(),
                tick(),
                text,
                spend()));
    }

    @Override
    public void edit(Path file, String before, String after) {
        call(
                "replace",
                json("{'file_path':?,'old_string':?,'new_string':?}", file, before, after),
                "Successfully modified file: " + file + " (1 replacements).",
                json("{'fileDiff':?}", "--- a\tCurrent\n+++ a\tProposed\n" + hunk(before, after)));
    }

    @Override
    public void fail(String command, String output) {
        call(
                "run_shell_command",
                json("{'command':?}", command),
                "<untrusted_context>\nOutput: " + output
                        + "\nExit Code: 2\nProcess Group PGID: 42\n</untrusted_context>",
                output);
    }

    @Override
    public void ask(String question, String chosen, String other) {
        Object questions = json("""
                {'questions':[{'question':?,'header':'Choice','type':'choice',
                'options':[{'label':?,'description':''},{'label':?,'description':''}]}]}""", question, chosen, other);
        call("ask_user", questions, jsonText("{'answers':{'0':?}}", chosen), "**User answered:**\n  Choice: " + chosen);
    }

    @Override
    public void rewind() {
        add(json("{'$rewindTo':?}", lastPromptId));
        cut(history, history.indexOf(lastPromptId));
    }

    /** As {@code --session-file} does: the messages that still count, under their own ids, after a notice. */
    @Override
    public void fork() {
        List<Object> copied = history.stream()
                .flatMap(id -> records.reversed().stream()
                        .filter(record -> record.toString().startsWith("{\"id\":\"" + id))
                        .limit(1))
                .toList();
        startSession();
        records.clear();
        records.add(
                json("{'id':'import-1','type':'info','content':'Imported session from a.jsonl','timestamp':?}", began));
        copied.forEach(this::add);
    }

    /** The last exchange is kept, and written again under new ids. */
    @Override
    public void compact(String summary) {
        List<String> removed = List.copyOf(history);
        history.clear();
        said("user", "<state_snapshot>\n" + summary + "\n</state_snapshot>");
        said("gemini", "Got it. Thanks for the additional context!");
        lastPromptId = said("user", lastPrompt);
        said("gemini", lastAnswer);
        add(json("{'$patch':{'removeIds':?}}", removed));
    }

    @Override
    public void delegate(String task, String report) {
        runSubagent(new GeminiRecorder(fixtures, tick()), task, report);
        call("invoke_agent", json("{'agent_name':'generalist','prompt':?}", task), report, report);
    }

    /** A response is written again once its calls have ended. */
    private void call(String tool, Object arguments, String output, Object shown) {
        String id = nextId();
        String call = tool + "_" + newId();
        Instant time = tick();
        Object tokens = json("{'input':30,'output':?}", spend());
        Object result = json("[{'functionResponse':{'id':?,'name':?,'response':{'output':?}}}]", call, tool, output);
        add(json("{'id':?,'timestamp':?,'type':'gemini','content':'','tokens':?,'model':'m'}", id, time, tokens));
        add(json("""
                {'id':?,'timestamp':?,'type':'gemini','content':'','tokens':?,'model':'m',
                'toolCalls':[{'id':?,'name':?,'args':?,'result':?,'status':'success','timestamp':?,'resultDisplay':?}]}""", id, time, tokens, call, tool, arguments, result, tick(), shown));
        add(json("{'id':?,'timestamp':?,'type':'user','content':?}", nextId(), tick(), result));
    }

    private String said(String type, String text) {
        add(json("{'id':?,'timestamp':?,'type':?,'content':[{'text':?}]}", nextId(), tick(), type, text));
        return history.getLast();
    }

    private String nextId() {
        history.add(newId());
        return history.getLast();
    }

    private void add(Object record) {
        records.add(record);
        Object header = json(
                "{'sessionId':?,'projectHash':'x','startTime':?,'kind':?}",
                session,
                began,
                parent == null ? "main" : "subagent");
        writeLog(
                PROJECT + "chats/" + (parent == null ? "session-" : parent + "/") + session + ".jsonl",
                header,
                records);
    }
}
