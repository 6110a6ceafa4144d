package rekal.dist.agents;

import static rekal.capture.json.Json.object;
import static rekal.dist.agents.ChatCompletions.call;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import rekal.capture.json.Json;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.Feature;

/** Pi, with a provider that speaks OpenAI's Chat Completions API. */
final class Pi implements RealAgent {
    @Override
    public String name() {
        return "pi";
    }

    @Override
    public String npmPackage() {
        return "@earendil-works/pi-coding-agent";
    }

    @Override
    public String pinnedVersion() {
        return "1.11.0";
    }

    @Override
    public Path program(Path modules) {
        return modules.resolve(".bin/pi");
    }

    @Override
    public String transcripts() {
        return ".pi/agent/sessions";
    }

    @Override
    public Conversation open(Sandbox sandbox, Path modules) {
        return new PiConversation(sandbox, program(modules));
    }

    @Override
    public List<String> offeredTools(Json request) {
        return ChatCompletions.offeredTools(request);
    }

    /** Pi has no tool of its own that asks a question or starts a subagent. */
    @Override
    public Set<Feature> features() {
        return EnumSet.complementOf(EnumSet.of(Feature.QUESTION, Feature.SUBAGENT));
    }

    @Override
    public void configure(Sandbox sandbox, String url) {
        sandbox.variables.putAll(Map.of("PI_OFFLINE", "1", "PI_SKIP_VERSION_CHECK", "1"));
        // With the default, so short a conversation would have nothing to compact.
        Sandbox.write(sandbox.home.resolve(".pi/agent/settings.json"), """
                {
                  "defaultProvider": "stand-in",
                  "defaultModel": "scripted",
                  "enableInstallTelemetry": false,
                  "compaction": {"keepRecentTokens": 20}
                }
                """);
        Map<String, Object> provider =
                object("baseUrl", url + "/v1", "api", "openai-completions", "apiKey", MADE_UP_KEY);
        provider.put("models", List.of(object("id", "scripted")));
        RealAgent.set(sandbox.home.resolve(".pi/agent/models.json"), provider, "providers", "stand-in");
    }

    @Override
    public String events(Reply reply) {
        String id = reply.id();
        String call = switch (reply.step()) {
            case Step.Run run -> call(id, "bash", "command", run.command());
            case Step.Read read -> call(id, "read", "path", read.file());
            case Step.Edit edit ->
                call(
                        id,
                        "edit",
                        "path",
                        edit.file(),
                        "edits",
                        List.of(object("oldText", edit.oldLine(), "newText", edit.newLine())));
            case Step.Finish _ -> "";
            case Step.AskWhy _, Step.Ask _, Step.Delegate _, Step.Report _ ->
                throw new IllegalArgumentException("Pi has no tool for " + reply.step());
        };
        return ChatCompletions.events(reply, call);
    }
}
