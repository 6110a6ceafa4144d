package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rekal.cli.InRepository;
import rekal.testkit.LoopbackHub;

class ModelCommandTest extends InRepository {
    @Test
    void aWaitForTheHubIsToldAlsoWithoutATerminal() throws IOException {
        try (LoopbackHub hub = new LoopbackHub()) {
            repository.variables.putAll(Map.of(
                    "HF_ENDPOINT",
                    hub.endpoint(),
                    "HF_HOME",
                    directory.resolve("empty").toString()));
            hub.limitRate(Duration.ofSeconds(1));

            assertThat(repository.rekal("model", "download", "minilm").err())
                    .containsSubsequence("429", "trying again in 2 s", "does not serve");
        }
    }
}
