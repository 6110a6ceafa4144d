package rekal.dist.agents;

import static rekal.capture.json.Json.object;
import static rekal.dist.agents.StandIn.namedEvent;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.testkit.Sandbox;

/** Codex, which speaks OpenAI's Responses API. Its model calls every tool from JavaScript. */
final class Codex implements WritingAgent {
    private static final String SETTINGS = ".codex/config.toml";
    private static final Pattern LISTED = Pattern.compile("(?m)^- (\\w+):");

    @Override
    public String name() {
        return "codex";
    }

    @Override
    public String npmPackage() {
        return "@openai/codex";
    }

    @Override
    public String pinnedVersion() {
        return "0.177.4";
    }

    @Override
    public void configure(Sandbox sandbox, String url) {
        sandbox.variables.put("STAND_IN_KEY", MADE_UP_KEY);
        Sandbox.write(sandbox.home.resolve(SETTINGS), """
                model_provider = "stand-in"
                check_for_update_on_startup = false
                web_search = "disabled"
                analytics.enabled = false
                feedback.enabled = false
                otel = { exporter = "none", trace_exporter = "none", metrics_exporter = "none" }

                [features]
                plugins = false
                apps = false
                default_mode_request_user_input = true

                [model_providers.stand-in]
                name = "stand-in"
                base_url = "%s/v1"
                env_key = "STAND_IN_KEY"
                wire_api = "responses"
                """.formatted(url));
    }

    @Override
    public void addHookAndServer(Sandbox sandbox, Path hook, Path server) {
        WritingAgent.addHookAtStart(sandbox.home.resolve(".codex/hooks.json"), hook);
        Sandbox.append(sandbox.home.resolve(SETTINGS), table("mcp_servers", "own", "command", server.toString()));
    }

    /** Saves what the question about the project and the {@code /hooks} screen save. */
    @Override
    public void approveRekal(Sandbox sandbox, Path modules) {
        Path settings = sandbox.home.resolve(SETTINGS);
        addOnce(settings, table("projects", sandbox.folder.toString(), "trust_level", "trusted"));
        for (Json hook : listHooks(sandbox, modules)) {
            addOnce(settings, table("hooks.state", hook.text("key"), "trusted_hash", hook.text("currentHash")));
        }
    }

    private static void addOnce(Path settings, String table) {
        if (!Sandbox.read(settings).contains(table)) {
            Sandbox.append(settings, table);
        }
    }

    private static String table(String parent, String name, String key, String value) {
        return "\n[%s.%s]\n%s = %s\n".formatted(parent, JsonText.write(name), key, JsonText.write(value));
    }

    /** A hook is trusted by a hash that only Codex can compute, so its server is asked for it. */
    private List<Json> listHooks(Sandbox sandbox, Path modules) {
        try (Peer server = CodexConversation.startServer(sandbox, program(modules))) {
            Json answer = server.call("hooks/list", "cwds", List.of(sandbox.folder));
            return answer.get("data").items().getFirst().get("hooks").items();
        }
    }

    @Override
    public String programName() {
        return "codex";
    }

    @Override
    public Path program(Path modules) {
        return modules.resolve("@openai/codex/bin/codex.js");
    }

    @Override
    public String transcripts() {
        return ".codex/sessions";
    }

    @Override
    public Conversation open(Sandbox sandbox, Path modules) {
        return new CodexConversation(sandbox, program(modules));
    }

    @Override
    public List<String> arguments(String prompt) {
        // Its own sandbox makes .git read-only, so it could not commit there.
        return List.of("exec", "--trust", "-s", "danger-full-access", prompt);
    }

    /** Codex offers namespaces of tools. Those of MCP servers are listed in a message, for the model to look into. */
    @Override
    public List<String> offeredTools(Json request) {
        List<String> names = new ArrayList<>();
        request.get("tools").items().forEach(tool -> names.add(tool.text("name")));
        for (Json item : request.get("input").items()) {
            item.get("tools").items().forEach(namespace -> names.add(namespace.text("name")));
            for (Json part : item.get("content").items()) {
                if (part.text("text").contains("<tools>")) {
                    LISTED.matcher(part.text("text")).results().forEach(match -> names.add(match.group(1)));
                }
            }
        }
        return names;
    }

    @Override
    public String rekalTool() {
        return "mcp__rekal";
    }

    @Override
    public String events(Reply reply) {
        Step step = reply.step();
        String id = reply.id();
        String call = switch (step) {
            case Step.Run run -> exec(id, "exec_command", object("cmd", run.command()));
            case Step.Read read -> exec(id, "exec_command", object("cmd", "cat " + read.file()));
            case Step.Edit edit -> exec(id, "apply_patch", """
                            *** Begin Patch
                            *** Update File: %s
                            @@
                            -%s
                            +%s
                            *** End Patch
                            """.formatted(edit.file(), edit.oldLine(), edit.newLine()));
            case Step.AskWhy ask -> exec(id, rekalTool() + "__why", object("target", ask.target()));
            case Step.Ask ask ->
                function(id, "functions", "request_user_input", object("questions", ask.questions("id", "uploads")));
            case Step.Delegate job ->
                function(
                        id,
                        "collaboration",
                        "spawn_agent",
                        object("task_name", "search", "message", job.task(), "fork_turns", "none"));
            case Step.Finish _, Step.Report _ -> "";
        };
        List<?> content = List.of(object("type", "output_text", "text", step.words()));
        Map<String, Object> usage = object("input_tokens", reply.inputTokens(), "output_tokens", reply.outputTokens());
        usage.put("total_tokens", reply.inputTokens() + reply.outputTokens());
        return namedEvent("response.created", "response", object("id", id))
                + item(object("type", "message", "id", "msg_" + id, "role", "assistant", "content", content))
                + call
                + namedEvent("response.completed", "response", object("id", id, "usage", usage));
    }

    private static String exec(String id, String tool, Object argument) {
        String script = "text(await tools.%s(%s))".formatted(tool, JsonText.write(argument));
        return item(object("type", "custom_tool_call", "call_id", "call_" + id, "name", "exec", "input", script));
    }

    private static String function(String id, String namespace, String tool, Object arguments) {
        Map<String, Object> call = object("type", "function_call", "call_id", "call_" + id);
        call.putAll(object("namespace", namespace, "name", tool, "arguments", JsonText.write(arguments)));
        return item(call);
    }

    private static String item(Map<String, Object> item) {
        return namedEvent("response.output_item.done", "item", item);
    }
}
