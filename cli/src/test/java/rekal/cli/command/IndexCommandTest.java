package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rekal.cli.InRepository;
import rekal.testkit.LoopbackHub;
import rekal.testkit.TinyModel;

class IndexCommandTest extends InRepository {
    @Test
    void aRefusedModelLeavesTheChoiceAsItWas() throws IOException {
        repository.claude().human("why does the login test fail");
        repository.checkpoint();
        try (LoopbackHub hub = new LoopbackHub()) {
            repository.variables.putAll(Map.of(
                    "HF_ENDPOINT",
                    hub.endpoint(),
                    "HF_HOME",
                    directory.resolve("empty").toString()));

            assertThat(repository.rekal("model", "use", "nomic").err()).contains("does not serve nomic", "403");
            assertThat(repository.rekal("model", "use", "no/such").err()).contains("neither a folder nor a model");
            assertThat(repository.git("config", "rekal.model")).isEqualTo("none");

            hub.requests.clear();
            repository.git("config", "rekal.model", "minilm");
            assertThat(repository.rekal("index").succeeded().err()).contains("rekal model download");
            assertThat(repository.rekal("search", "login").succeeded().err())
                    .contains("rekal model download", "no notes yet")
                    .hasLineCount(2);
            assertThat(hub.requests).isEmpty();
        }
    }

    @Test
    void countsTheVectorsThatItMadeAndWithoutAWorkerACheckpointAddsMore() {
        repository.claude().human("why does the login test fail");
        repository.checkpoint();
        Path model = new TinyModel(1, 1).writeTo(directory.resolve("tiny"));
        repository.rekal("model", "use", model.toString()).succeeded();

        assertThat(repository.json("status").number("embedded")).isZero();
        assertThat(repository.json("index").number("new_vectors")).isEqualTo(1);

        repository.claude().human("bake a cake");
        repository.git("config", "rekal.background", "false");
        repository.checkpoint();
        assertThat(repository.json("status").number("embedded")).isEqualTo(2);
    }
}
