package rekal.agents.gemini;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.agents.writer.AgentWriter;
import rekal.agents.writer.WriterTestCase;
import rekal.testkit.Sandbox;

class GeminiWriterTest extends WriterTestCase {
    GeminiWriterTest() {
        super(new Gemini());
    }

    private Path chat() {
        return fixtures.write(".gemini/tmp/project/chats/chat.jsonl", "{'type':'gemini','model':'gemini-x'}\n");
    }

    @Test
    void runsWithTheLoginInAHomeOfItsOwn() throws IOException {
        fixtures.write(".gemini/oauth_creds.json", "the login\n");
        fixtures.write(".gemini/GEMINI.md", "instructions");
        AgentWriter writer = writerOf(chat());
        List<String> before = Sandbox.describeFilesIn(fixtures.home);

        String printed = answer(writer, """
                echo "$@"
                cd "$GEMINI_CLI_HOME/.gemini" && cat * && mkdir tmp && tee tmp/session "$HOME/../prompt"
                """, "See @notes.txt");

        assertThat(printed)
                .contains("--model=gemini-x", "the login", "See @notes.txt")
                .doesNotContain("instructions");
        assertThat(Sandbox.read(root.resolve("prompt"))).isEqualTo("See \\@notes.txt");
        assertThat(Sandbox.describeFilesIn(fixtures.home)).isEqualTo(before);
    }

    @Test
    void refusesWhereTheProjectHadASayInTheProvider() throws IOException {
        inProject(".env", "DATABASE_URL=postgres://db.example\n");
        assertThat(writerOf(chat()).model()).contains("gemini-x");

        inProject(".gemini/.env", "export GOOGLE_GENAI_USE_VERTEXAI=true\n");
        assertRefused(chat(), ".env leads to another endpoint");

        inProject(".gemini/settings.json", "{'security':{'auth':{'selectedType':'vertex-ai'}}}");
        assertRefused(chat(), "settings.json chooses another login");
    }
}
