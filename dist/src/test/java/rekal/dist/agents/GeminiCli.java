package rekal.dist.agents;

import static rekal.capture.json.Json.object;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.testkit.Sandbox;

/** Gemini CLI, which speaks the Gemini API. */
final class GeminiCli implements WritingAgent {
    private static final String SETTINGS = ".gemini/settings.json";

    @Override
    public String name() {
        return "gemini-cli";
    }

    @Override
    public String npmPackage() {
        return "@google/gemini-cli";
    }

    @Override
    public String pinnedVersion() {
        return "0.72.0";
    }

    @Override
    public void configure(Sandbox sandbox, String url) {
        sandbox.variables.putAll(Map.of("GOOGLE_GEMINI_BASE_URL", url, "GEMINI_API_KEY", MADE_UP_KEY));
        Sandbox.write(sandbox.home.resolve(SETTINGS), """
                {
                  "security": {"auth": {"selectedType": "gemini-api-key"}},
                  "privacy": {"usageStatisticsEnabled": false},
                  "telemetry": {"enabled": false},
                  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
                }
                """);
    }

    @Override
    public void addHookAndServer(Sandbox sandbox, Path hook, Path server) {
        WritingAgent.addHookAtStart(sandbox.home.resolve(SETTINGS), hook);
        RealAgent.set(sandbox.home.resolve(SETTINGS), server, "mcpServers", "own", "command");
    }

    @Override
    public void approveRekal(Sandbox sandbox, Path modules) {
        sandbox.variables.put("GEMINI_CLI_TRUST_WORKSPACE", "true");
        Path project = sandbox.folder.resolve(SETTINGS);
        Path settings = Files.exists(project) ? project : sandbox.home.resolve(SETTINGS);
        RealAgent.set(settings, true, "mcpServers", "rekal", "trust");
    }

    @Override
    public String programName() {
        return "gemini";
    }

    @Override
    public Path program(Path modules) {
        return modules.resolve("@google/gemini-cli/bundle/gemini.js");
    }

    @Override
    public String transcripts() {
        return ".gemini/tmp";
    }

    @Override
    public String instructionsFile() {
        return "GEMINI.md";
    }

    @Override
    public Conversation open(Sandbox sandbox, Path modules) {
        return new GeminiCliConversation(sandbox, program(modules));
    }

    @Override
    public List<String> arguments(String prompt) {
        return List.of("-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", prompt);
    }

    @Override
    public List<String> offeredTools(Json request) {
        return request.get("tools").items().stream()
                .flatMap(group -> group.get("functionDeclarations").items().stream())
                .map(tool -> tool.text("name"))
                .toList();
    }

    @Override
    public String rekalTool() {
        return "mcp_rekal_why";
    }

    @Override
    public String events(Reply reply) {
        return StandIn.event(response(reply));
    }

    @Override
    public Optional<String> wholeSummary(Reply reply) {
        Step summary = new Step.Finish("<state_snapshot>" + reply.step().words() + "</state_snapshot>");
        return Optional.of(JsonText.write(response(
                new Reply(summary, reply.id(), reply.repository(), reply.inputTokens(), reply.outputTokens()))));
    }

    private Map<String, Object> response(Reply reply) {
        Step step = reply.step();
        Map<String, Object> words = object("text", step.words());
        List<?> parts = switch (step) {
            case Step.Run run -> List.of(words, call("run_shell_command", "command", run.command()));
            case Step.Read read -> List.of(words, call("read_file", "file_path", read.file()));
            case Step.Edit edit ->
                List.of(
                        words,
                        call(
                                "replace",
                                "file_path",
                                edit.file(),
                                "instruction",
                                "Change the line.",
                                "old_string",
                                edit.oldLine(),
                                "new_string",
                                edit.newLine()));
            case Step.AskWhy ask -> List.of(words, call(rekalTool(), "target", ask.target()));
            case Step.Ask ask -> List.of(words, call("ask_user", "questions", ask.questions("type", "choice")));
            case Step.Delegate job ->
                List.of(words, call("invoke_agent", "agent_name", "generalist", "prompt", job.task()));
            case Step.Report _ -> List.of(words, call("complete_task", "result", object("response", "Done.")));
            case Step.Finish _ -> List.of(words);
        };
        Map<String, Object> candidate =
                object("content", object("role", "model", "parts", parts), "finishReason", "STOP");
        Map<String, Object> usage =
                object("promptTokenCount", reply.inputTokens(), "candidatesTokenCount", reply.outputTokens());
        return object("candidates", List.of(candidate), "usageMetadata", usage);
    }

    private static Map<String, Object> call(String tool, Object... arguments) {
        return object("functionCall", object("name", tool, "args", object(arguments)));
    }
}
