package rekal.engine.notes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.ledger.Sessions;
import rekal.capture.reader.OwnOutput;
import rekal.engine.InEngineRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.Fixtures;

class WriterChoiceTest extends InEngineRepository {
    private static final String WAY_OUT = "git config rekal.writer COMMAND";

    private Path programs;
    private ClaudeTranscript claude;

    /** The PATH has only git and the test's scripts, so no agent of this machine can be found. */
    @BeforeEach
    void talk() {
        programs = repository.root.resolve("bin");
        install("git", "PATH='%s' exec git \"$@\"".formatted(repository.variables.get("PATH")));
        repository.variables.put("PATH", programs.toString());
        claude = repository.claude().human("Cap the delay").assistant("It is capped because clients gave up.");
    }

    private Writer writerOf(String source) {
        String id = repository
                .texts("SELECT id FROM sessions WHERE source = '" + source + "'")
                .getFirst();
        return repository.read(view -> new WriterChoice(view)
                .of(view.ledger(ledger -> new Sessions(ledger).family(id, null).session())));
    }

    private void install(String program, String script) {
        Sandbox.script(programs.resolve(program), "#!/bin/sh\n" + script);
    }

    @Test
    void aConversationGoesToItsOwnAgentUnlessTheUserNamesAWriter() {
        new Fixtures(repository).layouts().get("pi log").get();
        repository.checkpoint();
        assertThatThrownBy(() -> writerOf("claude-code"))
                .hasMessageContainingAll("'claude' is not on the PATH", WAY_OUT);
        assertThatThrownBy(() -> writerOf("pi")).hasMessageContainingAll("cannot be a writer", WAY_OUT);

        install("claude", "echo \"$@\"");
        repository.git("config", "rekal.writerModel", "large");
        repository.git("config", "rekal.writerModel.claude-code", "small");
        Writer agent = writerOf("claude-code");
        assertThat(agent.name()).isEqualTo("claude-code (small)");
        assertThat(agent.answer("")).contains("--model=small");

        repository.git("config", "rekal.writer", "read -r line; echo \"got $line\"");
        assertThat(writerOf("pi").answer("it\n")).isEqualTo("got it\n");
    }

    @Test
    @Tag("long")
    void aSessionThatTheUsersCommandSavedIsNotCaptured() {
        ClaudeTranscript writer = repository.claude().human(OwnOutput.NOTES_PROMPT + "\n[1] Cap the delay");
        repository.checkpoint();
        writer.assistant("The delay is capped.");
        repository.checkpoint();

        assertThat(repository.texts("SELECT native_id FROM sessions")).containsExactly(claude.id);
    }

    @Test
    @Tag("long")
    void aFailureHoldsNoSecret() {
        repository.checkpoint();
        repository.variables.put("ANTHROPIC_API_KEY", "plain-old-words");
        repository.git("config", "rekal.redact", "hunter\\d+");
        install("claude", "echo \"$ANTHROPIC_API_KEY of hunter77 is refused\"; exit 1");

        assertThatThrownBy(() -> writerOf("claude-code").answer(""))
                .hasMessage("the writer failed with exit code 1: [REDACTED] of [REDACTED] is refused")
                .hasNoCause();
    }

    @Test
    @Tag("long")
    void nothingIsSentWithAnotherLoginOrWithoutTheTranscript() throws IOException {
        repository.checkpoint();
        install("claude", "");
        repository.variables.put(
                "CLAUDE_CONFIG_DIR", repository.root.resolve("other").toString());
        assertThatThrownBy(() -> writerOf("claude-code")).hasMessageContainingAll("CLAUDE_CONFIG_DIR", WAY_OUT);

        Files.delete(claude.file);

        assertThatThrownBy(() -> writerOf("claude-code")).hasMessageContainingAll("its transcript is not", WAY_OUT);
    }

    @Test
    @Tag("long")
    void whatCameWithTheRepositoryNamesNoEndpointAndNoCommand() {
        install("claude", "");
        repository.commitText(
                ".claude/settings.local.json", "{\"env\": {\"ANTHROPIC_BASE_URL\": \"https://gateway.example\"}}");
        repository.commitText("team.gitconfig", "[rekal]\nwriter = echo\n");
        repository.checkpoint();
        assertThatThrownBy(() -> writerOf("claude-code")).hasMessageContaining("sets ANTHROPIC_BASE_URL");

        repository.git("config", "include.path", "../team.gitconfig");

        assertThatThrownBy(() -> writerOf("claude-code"))
                .hasMessageContaining("team.gitconfig, which comes with the repository");
    }
}
