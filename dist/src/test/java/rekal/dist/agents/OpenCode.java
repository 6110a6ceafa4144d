package rekal.dist.agents;

import static rekal.capture.json.Json.object;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.testkit.Sandbox;

/** OpenCode, with a provider that speaks OpenAI's Chat Completions API. */
final class OpenCode implements RealAgent {
    private static final String SETTINGS = ".config/opencode/opencode.json";

    @Override
    public String name() {
        return "opencode";
    }

    @Override
    public String npmPackage() {
        return "opencode-ai@1.19.5";
    }

    @Override
    public void configure(Sandbox sandbox, String url) {
        sandbox.variables.putAll(Map.of(
                "OPENCODE_DISABLE_AUTOUPDATE", "1",
                "OPENCODE_DISABLE_MODELS_FETCH", "1",
                "OPENCODE_DISABLE_DEFAULT_PLUGINS", "1",
                "OPENCODE_DISABLE_LSP_DOWNLOAD", "1",
                "npm_config_offline", "true"));
        Sandbox.write(sandbox.home.resolve(SETTINGS), """
                {
                  "model": "stand-in/scripted",
                  "share": "disabled",
                  "autoupdate": false,
                  "provider": {
                    "stand-in": {
                      "npm": "@ai-sdk/openai-compatible",
                      "options": {"baseURL": "%s/v1", "apiKey": "%s"},
                      "models": {"scripted": {}}
                    }
                  }
                }
                """.formatted(url, MADE_UP_KEY));
    }

    @Override
    public void addHookAndServer(Sandbox sandbox, Path hook, Path server) {
        Sandbox.write(sandbox.home.resolve(".config/opencode/plugins/own.js"), """
                import { execFileSync } from "node:child_process";
                export const Own = async () => { execFileSync(%s); return {}; };
                """.formatted(JsonText.write(hook)));
        RealAgent.set(
                sandbox.home.resolve(SETTINGS), object("type", "local", "command", List.of(server)), "mcp", "own");
    }

    @Override
    public void approveRekal(Sandbox sandbox, Path modules) {
        // OpenCode asks for no approval.
    }

    @Override
    public String programName() {
        return "opencode";
    }

    @Override
    public Path program(Path modules) {
        return modules.resolve("opencode-linux-" + RealAgent.processor() + "/bin/opencode");
    }

    @Override
    public List<String> arguments(String prompt) {
        return List.of("run", prompt);
    }

    @Override
    public List<String> offeredTools(Json request) {
        return request.get("tools").items().stream()
                .map(tool -> tool.get("function").text("name"))
                .toList();
    }

    @Override
    public String rekalTool() {
        return "rekal_why";
    }

    @Override
    public String reply(Step step, String id, Path repository) {
        String call = switch (step) {
            case Step.Run run -> call(id, "bash", "command", run.command(), "description", "Runs a command");
            case Step.Read read -> call(id, "read", "filePath", repository.resolve(read.file()));
            case Step.Edit edit ->
                call(
                        id,
                        "edit",
                        "filePath",
                        repository.resolve(edit.file()),
                        "oldString",
                        edit.oldLine(),
                        "newString",
                        edit.newLine());
            case Step.AskWhy ask -> call(id, rekalTool(), "target", ask.target());
            case Step.Finish _ -> "";
        };
        return chunk(id, "delta", object("role", "assistant", "content", step.words()))
                + call
                + chunk(id, "delta", Map.of(), "finish_reason", call.isEmpty() ? "stop" : "tool_calls")
                + "data: [DONE]\n\n";
    }

    private static String call(String id, String tool, Object... arguments) {
        Map<String, Object> function = object("name", tool, "arguments", JsonText.write(object(arguments)));
        Map<String, Object> call = object("index", 0, "id", "call_" + id, "type", "function", "function", function);
        return chunk(id, "delta", object("tool_calls", List.of(call)));
    }

    private static String chunk(String id, Object... choice) {
        return StandIn.event(object("id", id, "choices", List.of(object(choice))));
    }
}
