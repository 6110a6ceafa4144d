package rekal.models.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.models.LocalModel;
import rekal.models.ModelException;
import rekal.models.ModelSpec;
import rekal.models.hub.Hub;
import rekal.models.hub.HubSettings;
import rekal.testkit.Sandbox;

class RealModelsTest {
    private static Hub hub() {
        Map<String, String> variables = new HashMap<>(System.getenv());
        variables.put("HF_HOME", Sandbox.modelHome().toString());
        variables.remove("HF_HUB_CACHE");
        return new Hub(new HubSettings(variables, Path.of("/nonexistent")));
    }

    @Test
    void miniLmFindsMeaningWithoutSharedWords() {
        assertUnderstands(hub().fetch(ModelSpec.MINILM, _ -> {}), 384);
    }

    @Test
    void nomicFindsMeaningWithoutSharedWords() {
        LocalModel model;
        try {
            model = hub().fetch(ModelSpec.NOMIC, _ -> {});
        } catch (ModelException unavailable) {
            assumeTrue(
                    unavailable.getMessage().matches("(?s).*(checksum|related sentences|cannot load).*"),
                    unavailable.getMessage());
            throw unavailable;
        }
        assertUnderstands(model, 768);
    }

    private static void assertUnderstands(LocalModel model, int dimensions) {
        try (Embedder embedder = Embedder.load(model)) {
            float[] question = embedder.query("money arithmetic mistakes");

            assertThat(question).hasSize(dimensions);
            assertThat(dot(question, question)).isCloseTo(1, within(1e-4));
            assertThat(dot(question, embedder.document("the invoice total is off by a cent")))
                    .isGreaterThan(dot(question, embedder.document("the login page has a new font")));
        }
    }

    private static double dot(float[] a, float[] b) {
        return IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).sum();
    }

    @Test
    void aPreparedCopyGivesTheSameVectorsAndADamagedOneIsReplaced(@TempDir Path cache) throws IOException {
        LocalModel model = hub().fetch(ModelSpec.MINILM, _ -> {});
        float[] plain = vectorOf(model, Optional.empty());
        assertThat(Embedder.prepare(model, cache)).isFalse();
        assertThat(vectorOf(model, Optional.of(cache))).isEqualTo(plain);

        Path weights = Sandbox.filesIn(cache).stream()
                .filter(file -> file.endsWith("weights"))
                .findFirst()
                .orElseThrow();
        Files.write(weights, new byte[(int) Files.size(weights)]);
        assertThat(vectorOf(model, Optional.of(cache)))
                .as("the copy is what is loaded")
                .isNotEqualTo(plain);
        assertThat(Embedder.prepare(model, cache)).isTrue();
        assertThat(vectorOf(model, Optional.of(cache))).isEqualTo(plain);

        Files.write(weights, new byte[9]);
        assertThat(vectorOf(model, Optional.of(cache))).isEqualTo(plain);
        assertThat(weights).doesNotExist();
    }

    private static float[] vectorOf(LocalModel model, Optional<Path> cache) {
        try (Embedder embedder = Embedder.load(model, cache)) {
            return embedder.query("money arithmetic mistakes");
        }
    }
}
