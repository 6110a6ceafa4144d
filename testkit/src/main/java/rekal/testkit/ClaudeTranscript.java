package rekal.testkit;

import static rekal.testkit.Jsons.object;

import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** A made-up Claude Code transcript. Each call appends to its file at once. */
public final class ClaudeTranscript {
    private static final AtomicLong SECONDS = new AtomicLong();

    public final String id;
    public Path file;
    /** Fields that every following record gets. */
    public final Map<String, Object> common = new LinkedHashMap<>();
    /** The record that the next one follows. */
    public String last;
    /** The time of the next record; when null, a moment in February 2026 that only moves on. */
    public Instant time;

    public ClaudeTranscript(Path file, String id, Path cwd) {
        this.file = file;
        this.id = id;
        common.putAll(object("sessionId", id, "cwd", cwd.toString(), "gitBranch", "main", "isSidechain", false));
    }

    public static ClaudeTranscript launched(Path home, Path cwd) {
        String id = UUID.randomUUID().toString();
        return new ClaudeTranscript(projectFolder(home, cwd).resolve(id + ".jsonl"), id, cwd);
    }

    public static Path projectFolder(Path home, Path cwd) {
        String name = cwd.toString().replaceAll("[^A-Za-z0-9]", "-");
        return home.resolve(".claude/projects")
                .resolve(name.length() > 200 ? name.substring(0, 200) + "-1abc2d" : name);
    }

    /** A subagent in a file of its own, at a path relative to the project's folder. */
    public ClaudeTranscript subagent(String agentId, String folder) {
        ClaudeTranscript subagent = new ClaudeTranscript(
                file.resolveSibling(folder)
                        .resolve("agent-" + agentId + ".jsonl")
                        .normalize(),
                id,
                Path.of((String) common.get("cwd")));
        subagent.common.putAll(object("isSidechain", true, "agentId", agentId));
        return subagent;
    }

    public ClaudeTranscript subagent(String agentId) {
        return subagent(agentId, id + "/subagents");
    }

    public ClaudeTranscript human(Object content, Object... fields) {
        return record("user", object("message", object("role", "user", "content", content)), fields);
    }

    public ClaudeTranscript assistant(String text) {
        return response("msg_" + UUID.randomUUID(), 10, object("type", "text", "text", text));
    }

    public ClaudeTranscript response(String messageId, int outputTokens, Map<String, Object> block) {
        return record(
                "assistant",
                object(
                        "message",
                        object(
                                "id",
                                messageId,
                                "model",
                                "claude-test",
                                "content",
                                List.of(block),
                                "usage",
                                object(
                                        "input_tokens",
                                        4,
                                        "output_tokens",
                                        outputTokens,
                                        "cache_read_input_tokens",
                                        100))));
    }

    /** Calls a tool, and returns the call's id. */
    public String call(String tool, Object... input) {
        String call = "toolu_" + UUID.randomUUID();
        response(
                "msg_" + UUID.randomUUID(),
                10,
                object("type", "tool_use", "id", call, "name", tool, "input", object(input)));
        return call;
    }

    public ClaudeTranscript result(String call, String output, boolean error, Object... fields) {
        return human(
                List.of(object("type", "tool_result", "tool_use_id", call, "content", output, "is_error", error)),
                fields);
    }

    public ClaudeTranscript edit(Path path, String text) {
        return result(call("Write", "file_path", path.toString(), "content", text), "File created", false);
    }

    public ClaudeTranscript failing(String command, String output) {
        return result(call("Bash", "command", command), output, true);
    }

    public ClaudeTranscript shell(String command, String output) {
        return result(call("Bash", "command", command), output, false);
    }

    public ClaudeTranscript queue(String operation, String content) {
        return line(object("type", "queue-operation", "operation", operation, "timestamp", now(), "content", content));
    }

    public ClaudeTranscript queuedCommand(String prompt, String mode) {
        return record(
                "attachment",
                object("attachment", object("type", "queued_command", "commandMode", mode, "prompt", prompt)));
    }

    public ClaudeTranscript record(String type, Map<String, Object> body, Object... fields) {
        String uuid = UUID.randomUUID().toString();
        Map<String, Object> record = object("type", type, "uuid", uuid, "parentUuid", last, "timestamp", now());
        record.putAll(common);
        record.putAll(body);
        record.putAll(object(fields));
        last = uuid;
        return line(record);
    }

    public ClaudeTranscript line(Map<String, Object> record) {
        Sandbox.append(file, Jsons.write(record) + "\n");
        return this;
    }

    private String now() {
        return (time != null ? time : Instant.parse("2026-02-01T10:00:00.001Z").plusSeconds(SECONDS.incrementAndGet()))
                .toString();
    }

    /** A new session that opens with this one's records, as an older resume or a fork does. */
    public ClaudeTranscript copy() {
        String newId = UUID.randomUUID().toString();
        ClaudeTranscript copy =
                new ClaudeTranscript(file.resolveSibling(newId + ".jsonl"), newId, Path.of((String) common.get("cwd")));
        Sandbox.write(
                copy.file, Sandbox.read(file).replace(id, newId).replaceAll("(?m)^.*\"queue-operation\".*\n", ""));
        copy.last = last;
        return copy;
    }
}
