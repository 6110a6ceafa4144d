package rekal.dist.agents;

import static rekal.dist.agents.ChatCompletions.call;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import rekal.capture.json.Json;
import rekal.testkit.Sandbox;

/** Copilot CLI, in its offline mode, with a provider that speaks OpenAI's Chat Completions API. */
final class CopilotCli implements HookedAgent {
    @Override
    public String name() {
        return "copilot-cli";
    }

    @Override
    public String npmPackage() {
        return "@github/copilot";
    }

    @Override
    public String pinnedVersion() {
        return "1.0.102";
    }

    @Override
    public Path program(Path modules) {
        return modules.resolve("@github/copilot-linux-" + RealAgent.processor() + "/copilot");
    }

    @Override
    public String transcripts() {
        return ".copilot/session-state";
    }

    @Override
    public boolean deletesRewoundTurns() {
        return true;
    }

    @Override
    public boolean countsTokensAtTheEnd() {
        return true;
    }

    @Override
    public Conversation open(Sandbox sandbox, Path modules) {
        return new CopilotCliConversation(sandbox, program(modules));
    }

    @Override
    public List<String> offeredTools(Json request) {
        return ChatCompletions.offeredTools(request);
    }

    @Override
    public void configure(Sandbox sandbox, String url) {
        sandbox.variables.putAll(Map.of(
                "COPILOT_OFFLINE", "true",
                "COPILOT_AUTO_UPDATE", "false",
                "COPILOT_PROVIDER_BASE_URL", url + "/v1",
                "COPILOT_MODEL", "scripted"));
    }

    @Override
    public void approveRekal(Sandbox sandbox, Path modules) {
        sandbox.variables.putAll(Map.of(
                "COPILOT_ALLOW_ALL", "true",
                "GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS", "true",
                "GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP", "true"));
    }

    @Override
    public List<String> arguments(String prompt) {
        return List.of("-p", prompt, "--allow-all-tools");
    }

    @Override
    public String rekalTool() {
        return "rekal-why";
    }

    @Override
    public String events(Reply reply) {
        String id = reply.id();
        String call = switch (reply.step()) {
            case Step.Run run -> call(id, "bash", "command", run.command(), "description", "Runs a command");
            case Step.Read read -> call(id, "view", "path", reply.repository().resolve(read.file()));
            case Step.Edit edit ->
                call(
                        id,
                        "edit",
                        "path",
                        reply.repository().resolve(edit.file()),
                        "old_str",
                        edit.oldLine(),
                        "new_str",
                        edit.newLine());
            case Step.AskWhy ask -> call(id, rekalTool(), "target", ask.target());
            case Step.Ask ask ->
                call(
                        id,
                        "ask_user",
                        "question",
                        ask.question(),
                        "choices",
                        List.of(Step.Ask.ANSWER, Step.Ask.OTHER_CHOICE));
            case Step.Delegate job ->
                call(
                        id,
                        "task",
                        "name",
                        "search",
                        "description",
                        "A search",
                        "prompt",
                        job.task(),
                        "agent_type",
                        "general-purpose",
                        "mode",
                        "sync");
            case Step.Finish _, Step.Report _ -> "";
        };
        return ChatCompletions.events(reply, call);
    }
}
