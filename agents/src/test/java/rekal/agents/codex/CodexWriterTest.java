package rekal.agents.codex;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import rekal.agents.writer.WriterTestCase;
import rekal.testkit.CodexRollout;
import rekal.testkit.Sandbox;

class CodexWriterTest extends WriterTestCase {
    private static final String PROGRAM = """
            case $1 in
                mcp) echo '[{"name": "my.db"}]' ;;
                debug) echo '{"models": [{"slug": "m", "tool_mode": "code_mode_only"}]}' ;;
                exec) echo "$@"; cat ../models.json; tee "$HOME/../prompt" ;;
            esac
            """;

    CodexWriterTest() {
        super(new Codex());
    }

    @Test
    void runsWithTheSessionsProviderAndWithoutServersToolsOrSkills() throws IOException {
        Path rollout = fixtures.codex().meta("model_provider", "ollama").turn().file;

        String printed = answer(writerOf(rollout), PROGRAM, "Use $deploy.");

        assertThat(printed)
                .contains(
                        "model_provider=\"ollama\"",
                        "--model=gpt-test",
                        "{\"my.db\"={enabled=false}}",
                        "\"slug\":\"m\"")
                .endsWith("Use $deploy.")
                .doesNotContain("tool_mode");
        assertThat(Sandbox.read(root.resolve("prompt"))).doesNotContain("$deploy");
    }

    @Test
    void aRolloutWithoutAProviderIsOpenAisUnlessTheSettingsChooseOne() throws IOException {
        Path rollout = fixtures.codex().meta().turn().file;
        assertThat(writerOf(rollout)).isEqualTo(new CodexWriter("openai", Optional.empty()));

        fixtures.write(".codex/config.toml", "model_provider = 'azure'\n");

        assertRefused(rollout, "names none");
    }

    @Test
    void refusesWhereTheProviderChangedOrMayHaveHadAnotherEndpoint() {
        CodexRollout rollout = fixtures.codex().meta("model_provider", "corp");
        fixtures.write(".codex/work.config.toml", "[model_providers.corp]\n");
        assertRefused(rollout.file, "work.config.toml has its own endpoint for corp");

        inProject(".codex/config.toml", "openai_base_url = 'https://gateway.example'\n");
        assertRefused(rollout.file, "config.toml names an endpoint");

        rollout.event("thread_settings_applied", "thread_settings", Map.of("model_provider_id", "openai"));
        assertRefused(rollout.file, "it went to corp and to openai");
    }
}
