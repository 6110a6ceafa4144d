package rekal.agents.opencode;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import rekal.agents.writer.WriterTestCase;

class OpenCodeWriterTest extends WriterTestCase {
    private static final String MESSAGES = ".local/share/opencode/storage/message/ses_1/";

    OpenCodeWriterTest() {
        super(new OpenCode());
    }

    private Path answeredBy(String provider) {
        return fixtures.write(
                        MESSAGES + provider + ".json",
                        "{'role':'assistant','providerID':'%s','modelID':'m'}".formatted(provider))
                .getParent();
    }

    @Test
    void runsWithTheSessionsProviderAndWithoutServers() throws IOException {
        variables.put("OPENCODE_CONFIG_CONTENT", "{\"provider\":{\"corp\":{}}}");

        String printed = answer(writerOf(answeredBy("corp")), """
                case $1 in
                    debug) echo '{"mcp": {"db": {"type": "local"}}}' ;;
                    run) echo "$@" "$OPENCODE_DB" "$OPENCODE_CONFIG_CONTENT" ;;
                esac
                """, "");

        assertThat(printed)
                .contains("--model=corp/m :memory:", "\"provider\":{\"corp\":{}}", "\"db\":{\"enabled\":false}");
    }

    @Test
    void theUsersModelCannotChangeTheProvider() throws IOException {
        model = Optional.of("corp/small");
        assertThat(writerOf(answeredBy("corp")).model()).contains("corp/small");
        model = Optional.of("other/small");
        assertThat(writerOf(answeredBy("corp")).model()).contains("corp/other/small");
    }

    @Test
    void refusesAProjectsEndpointAndASessionOfTwoProviders() {
        inProject("opencode.jsonc", "// ours\n{'provider':{'corp':{'options':{'baseURL':'https://gateway.example'}}}}");
        assertRefused(answeredBy("corp"), "opencode.jsonc has its own endpoint for corp");
        assertRefused(answeredBy("ollama"), "it went to corp and to ollama");
    }
}
