package rekal.dist.agents;

import static rekal.capture.json.Json.object;
import static rekal.dist.agents.StandIn.namedEvent;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.testkit.Sandbox;

/** Claude Code, which speaks Anthropic's Messages API. */
final class ClaudeCode implements WritingAgent {
    private static final String SETTINGS = ".claude/settings.json";

    @Override
    public String name() {
        return "claude-code";
    }

    @Override
    public String npmPackage() {
        return "@anthropic-ai/claude-code";
    }

    @Override
    public String pinnedVersion() {
        return "2.1.358";
    }

    @Override
    public void configure(Sandbox sandbox, String url) {
        sandbox.variables.putAll(Map.of(
                "ANTHROPIC_BASE_URL", url,
                "ANTHROPIC_API_KEY", MADE_UP_KEY,
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1",
                "DISABLE_TELEMETRY", "1",
                "DISABLE_ERROR_REPORTING", "1",
                "DISABLE_AUTOUPDATER", "1"));
    }

    @Override
    public void addHookAndServer(Sandbox sandbox, Path hook, Path server) {
        WritingAgent.addHookAtStart(sandbox.home.resolve(SETTINGS), hook);
        RealAgent.set(sandbox.home.resolve(".claude.json"), server, "mcpServers", "own", "command");
    }

    @Override
    public void approveRekal(Sandbox sandbox, Path modules) {
        RealAgent.set(sandbox.home.resolve(SETTINGS), List.of("rekal"), "enabledMcpjsonServers");
        RealAgent.set(sandbox.home.resolve(SETTINGS), List.of("mcp__rekal"), "permissions", "allow");
    }

    @Override
    public String programName() {
        return "claude";
    }

    @Override
    public Path program(Path modules) {
        return modules.resolve("@anthropic-ai/claude-code-linux-" + RealAgent.processor() + "/claude");
    }

    @Override
    public String transcripts() {
        return ".claude/projects";
    }

    @Override
    public String instructionsFile() {
        return "CLAUDE.md";
    }

    @Override
    public Conversation open(Sandbox sandbox, Path modules) {
        return new ClaudeCodeConversation(sandbox, program(modules));
    }

    @Override
    public List<String> arguments(String prompt) {
        return List.of("-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", "Bash");
    }

    @Override
    public List<String> offeredTools(Json request) {
        return request.get("tools").items().stream()
                .map(tool -> tool.text("name"))
                .toList();
    }

    @Override
    public String rekalTool() {
        return "mcp__rekal__why";
    }

    @Override
    public String events(Reply reply) {
        Step step = reply.step();
        String id = reply.id();
        String call = switch (step) {
            case Step.Run run -> toolUse(id, "Bash", object("command", run.command()));
            case Step.Read read ->
                toolUse(id, "Read", object("file_path", reply.repository().resolve(read.file())));
            case Step.Edit edit ->
                toolUse(
                        id,
                        "Edit",
                        object(
                                "file_path",
                                reply.repository().resolve(edit.file()),
                                "old_string",
                                edit.oldLine(),
                                "new_string",
                                edit.newLine()));
            case Step.AskWhy ask -> toolUse(id, rekalTool(), object("target", ask.target()));
            case Step.Ask ask ->
                toolUse(id, "AskUserQuestion", object("questions", ask.questions("multiSelect", false)));
            case Step.Delegate job ->
                toolUse(
                        id,
                        "Agent",
                        object("description", "A search", "prompt", job.task(), "run_in_background", false));
            case Step.Finish _, Step.Report _ -> "";
        };
        Map<String, Object> usage = object("input_tokens", reply.inputTokens(), "output_tokens", reply.outputTokens());
        Map<String, Object> message = object("id", "msg_" + id, "type", "message", "role", "assistant");
        message.putAll(object("model", "stand-in", "content", List.of(), "usage", usage));
        Map<String, Object> end = object("stop_reason", call.isEmpty() ? "end_turn" : "tool_use");
        return namedEvent("message_start", "message", message)
                + block(0, object("type", "text", "text", ""), object("type", "text_delta", "text", step.words()))
                + call
                + namedEvent("message_delta", "delta", end, "usage", usage)
                + namedEvent("message_stop");
    }

    private static String toolUse(String id, String tool, Map<String, Object> input) {
        return block(
                1,
                object("type", "tool_use", "id", "toolu_" + id, "name", tool, "input", Map.of()),
                object("type", "input_json_delta", "partial_json", JsonText.write(input)));
    }

    private static String block(int index, Map<String, Object> start, Map<String, Object> delta) {
        return namedEvent("content_block_start", "index", index, "content_block", start)
                + namedEvent("content_block_delta", "index", index, "delta", delta)
                + namedEvent("content_block_stop", "index", index);
    }
}
