package rekal.testkit;

import static rekal.testkit.Jsons.object;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** A made-up Codex rollout. Each call appends to its file at once. */
public final class CodexRollout {
    private static final AtomicLong CLOCK =
            new AtomicLong(Instant.parse("2026-03-01T10:00:00.001Z").toEpochMilli());

    public final String id;
    public final Path file;
    private final Path cwd;
    private long totalTokens;

    public CodexRollout(Path home, Path cwd) {
        id = newId();
        this.cwd = cwd;
        file = home.resolve(".codex/sessions/2026/03/01/rollout-2026-03-01T10-00-00-" + id + ".jsonl");
    }

    private CodexRollout(CodexRollout first) {
        id = newId();
        cwd = first.cwd;
        file = first.file.resolveSibling("rollout-2026-03-01T10-00-00-" + first.id + "_" + id + ".jsonl");
    }

    /** The rollout in which this thread goes on after a revert. With no base, the revert is to its start. */
    public CodexRollout reverted(Map<String, Object> base) {
        return new CodexRollout(this).meta("id", id, "history_base", base);
    }

    /** A version 7 UUID, later than all before it. */
    private static String newId() {
        return new UUID(CLOCK.addAndGet(1000) << 16 | 0x7000, UUID.randomUUID().getLeastSignificantBits()).toString();
    }

    public CodexRollout meta(Object... fields) {
        Map<String, Object> meta =
                object("id", id, "cwd", cwd.toString(), "source", "cli", "git", object("branch", "main"));
        meta.putAll(object(fields));
        return line("session_meta", meta);
    }

    public CodexRollout turn() {
        String turn = newId();
        return event("task_started", "turn_id", turn)
                .line("turn_context", object("turn_id", turn, "cwd", cwd.toString(), "model", "gpt-test"));
    }

    public CodexRollout message(String role, String text) {
        return item(
                "message",
                "role",
                role,
                "content",
                List.of(object("type", role.equals("assistant") ? "output_text" : "input_text", "text", text)));
    }

    /** A prompt and its answer, each with the event that repeats it. */
    public CodexRollout exchange(String prompt, String answer) {
        return message("user", prompt)
                .event("user_message", "message", prompt)
                .event("agent_message", "message", answer)
                .message("assistant", answer);
    }

    public CodexRollout function(String name, Map<String, Object> arguments, String output) {
        String call = "call_" + UUID.randomUUID();
        return item("function_call", "name", name, "call_id", call, "arguments", Jsons.write(arguments))
                .item("function_call_output", "call_id", call, "output", output);
    }

    public CodexRollout custom(String name, String input, String output) {
        String call = "call_" + UUID.randomUUID();
        return item("custom_tool_call", "name", name, "call_id", call, "input", input)
                .item("custom_tool_call_output", "call_id", call, "output", output);
    }

    /** Reports a request's tokens twice, as Codex does. */
    public CodexRollout tokens(int input, int cached, int output) {
        totalTokens += input + output;
        Map<String, Object> info = object(
                "total_token_usage",
                object("total_tokens", totalTokens),
                "last_token_usage",
                object("input_tokens", input, "cached_input_tokens", cached, "output_tokens", output));
        return event("token_count", "info", info).event("token_count", "info", info);
    }

    /** Repeats another rollout's records with fresh times. */
    public CodexRollout replay(CodexRollout parent) {
        Sandbox.append(
                file,
                Sandbox.read(parent.file)
                        .replaceAll("(?m)^\\{\"timestamp\":\"[^\"]+\"", "{\"timestamp\":\"" + now() + "\""));
        totalTokens = parent.totalTokens;
        return this;
    }

    public CodexRollout item(String type, Object... fields) {
        return typed("response_item", type, fields);
    }

    public CodexRollout event(String type, Object... fields) {
        return typed("event_msg", type, fields);
    }

    private CodexRollout typed(String kind, String type, Object... fields) {
        Map<String, Object> payload = object("type", type);
        payload.putAll(object(fields));
        return line(kind, payload);
    }

    public CodexRollout line(String type, Map<String, Object> payload) {
        Sandbox.append(file, Jsons.write(object("timestamp", now(), "type", type, "payload", payload)) + "\n");
        return this;
    }

    private static String now() {
        return Instant.ofEpochMilli(CLOCK.addAndGet(1000)).toString();
    }
}
