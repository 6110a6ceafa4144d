package rekal.testkit.transcripts;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Copilot CLI's event log, which has the events of its subagents too. */
final class CopilotRecorder extends Recorder {
    private final List<Object> events = new ArrayList<>();
    private final List<String> ids = new ArrayList<>();
    private final String startId = newId();
    private String subagent;
    private int lastPrompt;

    CopilotRecorder(Fixtures fixtures, Instant start) {
        super(fixtures, start);
    }

    @Override
    public Map<Feature, String> lacks() {
        return Map.of();
    }

    @Override
    public void prompt(String text) {
        lastPrompt = events.size();
        add("user.message", json("{'content':?,'transformedContent':?}", text, text));
    }

    @Override
    public void prompt(String text, String injected) {
        add("system.message", json("{'role':'system','content':?}", injected));
        lastPrompt = events.size();
        add(
                "user.message",
                json(
                        "{'content':?,'transformedContent':?}",
                        text,
                        text + "\n\n<system_reminder>\n" + injected + "\n</system_reminder>"));
    }

    @Override
    public void answer(String text) {
        add("assistant.message", json("{'model':'m','content':?,'toolRequests':[],'outputTokens':?}", text, spend()));
    }

    @Override
    public void edit(Path file, String before, String after) {
        result(
                call("edit", json("{'path':?,'old_str':?,'new_str':?}", file, before, after)),
                "File " + file + " updated with changes.");
    }

    @Override
    public void fail(String command, String output) {
        result(call("bash", json("{'command':?}", command)), output + "\n<shellId: 0 completed with exit code 2>");
    }

    @Override
    public void ask(String question, String chosen, String other) {
        result(
                call("ask_user", json("{'question':?,'choices':[?,?]}", question, chosen, other)),
                "User selected: " + chosen);
    }

    @Override
    public void rewind() {
        cut(events, lastPrompt);
        cut(ids, lastPrompt);
        add("session.info", json("{'message':'Rewound the conversation.','infoType':'rewind'}"));
    }

    @Override
    public void fork() {
        String original = session;
        startSession();
        add(
                "session.info",
                json("{'infoType':'fork','message':?}", "Forked from " + original + " as " + session + "."));
    }

    @Override
    public void compact(String summary) {
        add("session.compaction_start", json("{'trigger':'manual'}"));
        add(
                "session.compaction_complete",
                json("{'success':true,'summaryContent':?}", "<overview>\n" + summary + "\n</overview>"));
    }

    @Override
    public void delegate(String task, String report) {
        String call = call("task", json("{'agent_type':'explore','prompt':?}", task));
        subagent = call;
        add("subagent.started", json("{'toolCallId':?,'agentName':'explore'}", call));
        add("user.message", json("{'content':?,'source':?}", task, "agent-" + session));
        answer(report);
        add("subagent.completed", json("{'toolCallId':?,'agentName':'explore'}", call));
        subagent = null;
        result(call, report);
    }

    private String call(String tool, Object arguments) {
        String call = "call_" + newId();
        add(
                "assistant.message",
                json(
                        "{'model':'m','content':'','toolRequests':[{'toolCallId':?,'name':?,'arguments':?}],'outputTokens':?}",
                        call,
                        tool,
                        arguments,
                        spend()));
        add("tool.execution_start", json("{'toolCallId':?,'toolName':?,'arguments':?}", call, tool, arguments));
        return call;
    }

    private void result(String call, String output) {
        add("tool.execution_complete", json("{'toolCallId':?,'success':true,'result':{'content':?}}", call, output));
    }

    private void add(String type, Object data) {
        String follows = ids.isEmpty() ? startId : ids.getLast();
        ids.add(newId());
        events.add(json(
                "{'type':?,'data':?,'agentId':?,'id':?,'timestamp':?,'parentId':?}",
                type,
                data,
                subagent,
                ids.getLast(),
                tick(),
                follows));
        Object start = json("""
                {'type':'session.start','data':{'sessionId':?,'startTime':?,'context':{'cwd':?,'branch':'main'}},
                'id':?,'timestamp':?,'parentId':null}""", session, began, folder, startId, began);
        writeLog(".copilot/session-state/" + session + "/events.jsonl", start, events);
    }
}
