package rekal.testkit.transcripts;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Codex's rollout, which has most things both as an item and as an event. */
final class CodexRecorder extends Recorder {
    private record Line(Instant time, String type, Object payload) {}

    private final List<Line> lines = new ArrayList<>();
    private int totalTokens;

    CodexRecorder(Fixtures fixtures, Instant start) {
        super(fixtures, start);
        session = timeOrderedId();
    }

    @Override
    public Map<Feature, String> lacks() {
        return Map.of();
    }

    @Override
    public void prompt(String text) {
        startTurn();
        typed(text);
    }

    @Override
    public void prompt(String text, String injected) {
        startTurn();
        message("developer", "input_text", "<permissions instructions>\n" + injected + "\n</permissions instructions>");
        message(
                "user",
                "input_text",
                "# AGENTS.md instructions for " + folder + "\n\n<INSTRUCTIONS>\n" + injected + "\n</INSTRUCTIONS>");
        typed(text);
    }

    private void startTurn() {
        if (lines.isEmpty()) {
            header(null);
        }
        String turn = timeOrderedId();
        add("event_msg", json("{'type':'task_started','turn_id':?}", turn));
        add("turn_context", json("{'turn_id':?,'cwd':?,'model':'m'}", turn, folder));
    }

    private void typed(String text) {
        message("user", "input_text", text);
        add("event_msg", json("{'type':'user_message','message':?}", text));
    }

    @Override
    public void answer(String text) {
        add("event_msg", json("{'type':'agent_message','message':?}", text));
        message("assistant", "output_text", text);
        countTokens();
        add("event_msg", json("{'type':'task_complete','last_agent_message':?}", text));
    }

    @Override
    public void edit(Path file, String before, String after) {
        String call = "call_" + newId();
        String patch =
                "*** Begin Patch\n*** Update File: " + file + "\n@@\n" + diffLines(before, after) + "\n*** End Patch\n";
        add(
                "response_item",
                json("{'type':'custom_tool_call','name':'apply_patch','call_id':?,'input':?}", call, patch));
        add(
                "event_msg",
                json(
                        "{'type':'patch_apply_end','call_id':?,'success':true,'changes':{?:{'type':'update','unified_diff':?}}}",
                        call,
                        file,
                        hunk(before, after)));
        add(
                "response_item",
                json(
                        "{'type':'custom_tool_call_output','call_id':?,'output':?}",
                        call,
                        "Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess. Updated the following files:\nM " + file
                                + "\n"));
        countTokens();
    }

    @Override
    public void fail(String command, String output) {
        output(
                call("exec_command", jsonText("{'cmd':?,'workdir':?}", command, folder)),
                "Chunk ID: 1a2b3c\nWall time: 0.1 seconds\nProcess exited with code 2\nOriginal token count: 5\nOutput:\n"
                        + output + "\n");
    }

    @Override
    public void ask(String question, String chosen, String other) {
        String call = call("request_user_input", jsonText("""
                {'questions':[{'id':'choice','header':'Choice','question':?,
                'options':[{'label':?,'description':''},{'label':?,'description':''}]}]}""", question, chosen, other));
        output(call, jsonText("{'answers':{'choice':{'answers':[?]}}}", chosen));
    }

    @Override
    public void rewind() {
        add("event_msg", json("{'type':'thread_rolled_back','num_turns':1}"));
    }

    /** The copy has the original's header too, and fresh times. */
    @Override
    public void fork() {
        String original = session;
        List<Line> replayed = List.copyOf(lines);
        lines.clear();
        session = timeOrderedId();
        header(original);
        replayed.forEach(line -> lines.add(new Line(now(), line.type, line.payload)));
    }

    /** With OpenAI's own models the summary is encrypted, and the message empty. */
    @Override
    public void compact(String summary) {
        add("compacted", json("""
                {'message':?,'replacement_history':[{'type':'message','role':'user','content':[{'type':'input_text','text':?}]}]}""", summary, summary));
        add("event_msg", json("{'type':'context_compacted'}"));
    }

    @Override
    public void delegate(String task, String report) {
        String call = call("spawn_agent", jsonText("{'message':?}", task));
        String id = runSubagent(new CodexRecorder(fixtures, tick()), task, report);
        output(call, jsonText("{'agent_id':?}", id));
        message(
                "user",
                "input_text",
                "<subagent_notification>\n" + json("{'agent_path':?,'status':{'completed':?}}", id, report)
                        + "\n</subagent_notification>");
    }

    private void header(String original) {
        Object source =
                parent == null ? "cli" : json("{'subagent':{'thread_spawn':{'parent_thread_id':?,'depth':1}}}", parent);
        add(
                "session_meta",
                json(
                        "{'id':?,'forked_from_id':?,'cwd':?,'source':?,'git':{'branch':'main'}}",
                        session,
                        original,
                        folder,
                        source));
    }

    private void message(String role, String type, String text) {
        add("response_item", json("{'type':'message','role':?,'content':[{'type':?,'text':?}]}", role, type, text));
    }

    private String call(String tool, String arguments) {
        String call = "call_" + newId();
        add(
                "response_item",
                json("{'type':'function_call','name':?,'call_id':?,'arguments':?}", tool, call, arguments));
        return call;
    }

    private void output(String call, String output) {
        add("response_item", json("{'type':'function_call_output','call_id':?,'output':?}", call, output));
        countTokens();
    }

    private void countTokens() {
        int tokens = spend();
        totalTokens += tokens;
        add("event_msg", json("""
                {'type':'token_count','info':{'total_token_usage':{'output_tokens':?},
                'last_token_usage':{'input_tokens':30,'output_tokens':?}}}""", totalTokens, tokens));
    }

    /** A version 7 UUID. */
    private String timeOrderedId() {
        return new UUID(
                        (tick().toEpochMilli() << 16) | 0x7000,
                        UUID.randomUUID().getLeastSignificantBits())
                .toString();
    }

    private void add(String type, Object payload) {
        lines.add(new Line(tick(), type, payload));
        writeLog(
                ".codex/sessions/2026/02/01/rollout-2026-02-01T10-00-00-" + session + ".jsonl",
                lines.stream()
                        .map(line -> json("{'timestamp':?,'type':?,'payload':?}", line.time, line.type, line.payload))
                        .toList());
    }
}
