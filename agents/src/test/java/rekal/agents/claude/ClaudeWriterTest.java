package rekal.agents.claude;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import rekal.agents.writer.AgentWriter;
import rekal.agents.writer.WriterTestCase;

class ClaudeWriterTest extends WriterTestCase {
    private static final String GATEWAY = "{'env':{'ANTHROPIC_BASE_URL':'https://gateway.example'}}";
    private static final String FROM_ANTHROPIC = "req_011CVa7pQx3mT9rLw2ZkHn4b";

    ClaudeWriterTest() {
        super(new ClaudeCode());
    }

    private Path answeredBy(String model, String id, String request) {
        return fixtures.write(
                "chat.jsonl",
                "{'type':'assistant','requestId':'%s','message':{'id':'%s','model':'%s'}}\n"
                        .formatted(request, id, model));
    }

    @Test
    void runsWithTheLoginAndWithoutTheSurroundingSession() throws IOException {
        variables.putAll(Map.of("ANTHROPIC_API_KEY", "made-up", "CLAUDECODE", "1"));
        model = Optional.of("--tools $(date)");

        String printed =
                answer(writerOf(answeredBy("claude-x", "msg_01", FROM_ANTHROPIC)), "printf '<%s>' \"$@\"; env", "");

        assertThat(printed)
                .contains("<--safe-mode><--tools><>", "<--model=--tools $(date)>", "ANTHROPIC_API_KEY=made-up")
                .doesNotContain("CLAUDECODE");
    }

    @Test
    void aKeyThatTheUserHasDeclinedIsNotCharged() throws IOException {
        fixtures.write(".claude.json", "{'customApiKeyResponses':{'approved':[],'rejected':['of-a-side-project']}}");
        AgentWriter writer = writerOf(answeredBy("claude-x", "msg_01", FROM_ANTHROPIC));

        variables.put("ANTHROPIC_API_KEY", "made-up-key-of-a-side-project");
        assertThat(answer(writer, "env", "")).contains("HOME=").doesNotContain("ANTHROPIC_API_KEY");

        variables.put("ANTHROPIC_API_KEY", "made-up");
        assertThat(answer(writer, "env", "")).contains("ANTHROPIC_API_KEY=made-up");
    }

    @Test
    void aCloudsConversationGoesOnlyToThatCloud() throws IOException {
        Path bedrock = answeredBy("claude-x", "msg_bdrk_01", "");
        assertRefused(bedrock, "Amazon Bedrock answered in it, and Claude Code would now call Anthropic");

        fixtures.write(".claude/settings.json", "{'env':{'CLAUDE_CODE_USE_BEDROCK':1}}");

        assertThat(writerOf(bedrock).model()).isEmpty();
        assertRefused(answeredBy("claude-x", "msg_vrtx_01", ""), "Vertex AI answered");
        assertRefused(answeredBy("claude-x", "msg_01", ""), "would now call Amazon Bedrock");
    }

    @Test
    void aLocalModelsConversationDoesNotGoToAnthropicNorToAnotherModel() throws IOException {
        assertRefused(answeredBy("claude-x", "chatcmpl-1", ""), "a custom endpoint answered");
        Path local = answeredBy("qwen3", "msg_1", "");
        assertRefused(local, "a custom endpoint answered");

        variables.put("ANTHROPIC_BASE_URL", "https://models.example");
        assertThat(writerOf(local).model()).contains("qwen3");

        variables.put("ANTHROPIC_MODEL", "glm-5[1m]");
        assertRefused(local, "set up for glm-5");
    }

    @Test
    void anthropicsConversationGoesThroughAGatewayOnlyIfTheSettingsNameIt() throws IOException {
        Path direct = answeredBy("claude-x", "msg_01", FROM_ANTHROPIC);
        variables.put("ANTHROPIC_BASE_URL", "https://gateway.example");
        assertRefused(direct, "would now call a custom endpoint");

        fixtures.write(".claude/settings.json", GATEWAY);

        assertThat(writerOf(direct).model()).isEmpty();
    }

    @Test
    void onlyTheUsersOwnFileInAProjectMayNameAnEndpoint() throws IOException {
        Path chat = answeredBy("claude-x", "msg_01", "");
        Path local = inProject(".claude/settings.local.json", GATEWAY);
        // A session of the agent passes its project's variables on to rekal.
        variables.put("ANTHROPIC_BASE_URL", "https://gateway.example");
        assertRefused(chat, "settings.local.json sets ANTHROPIC_BASE_URL");

        projectFilesAreOwn = true;
        assertThat(answer(writerOf(chat), "echo \"$@\"", "")).contains("--settings=" + local);

        Files.move(local, local.resolveSibling("settings.json"));
        assertRefused(chat, "settings.json sets ANTHROPIC_BASE_URL");
    }
}
