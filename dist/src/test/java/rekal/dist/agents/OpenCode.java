package rekal.dist.agents;

import static rekal.capture.json.Json.object;
import static rekal.dist.agents.ChatCompletions.call;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.testkit.Sandbox;

/** OpenCode, with a provider that speaks OpenAI's Chat Completions API. */
final class OpenCode implements WritingAgent {
    private static final String SETTINGS = ".config/opencode/opencode.json";

    @Override
    public String name() {
        return "opencode";
    }

    @Override
    public String npmPackage() {
        return "opencode-ai";
    }

    @Override
    public String pinnedVersion() {
        return "1.19.5";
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
    public String transcripts() {
        return ".local/share/opencode";
    }

    @Override
    public boolean deletesRewoundTurns() {
        return true;
    }

    @Override
    public Conversation open(Sandbox sandbox, Path modules) {
        return new OpenCodeConversation(sandbox, program(modules));
    }

    @Override
    public List<String> arguments(String prompt) {
        return List.of("run", prompt);
    }

    @Override
    public List<String> offeredTools(Json request) {
        return ChatCompletions.offeredTools(request);
    }

    @Override
    public String rekalTool() {
        return "rekal_why";
    }

    @Override
    public String events(Reply reply) {
        Step step = reply.step();
        String id = reply.id();
        String call = switch (step) {
            case Step.Run run -> call(id, "bash", "command", run.command(), "description", "Runs a command");
            case Step.Read read ->
                call(id, "read", "filePath", reply.repository().resolve(read.file()));
            case Step.Edit edit ->
                call(
                        id,
                        "edit",
                        "filePath",
                        reply.repository().resolve(edit.file()),
                        "oldString",
                        edit.oldLine(),
                        "newString",
                        edit.newLine());
            case Step.AskWhy ask -> call(id, rekalTool(), "target", ask.target());
            case Step.Ask ask -> call(id, "question", "questions", ask.questions());
            case Step.Delegate job ->
                call(id, "task", "description", "A search", "prompt", job.task(), "subagent_type", "general");
            case Step.Finish _, Step.Report _ -> "";
        };
        return ChatCompletions.events(reply, call);
    }
}
