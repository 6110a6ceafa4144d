package rekal.models.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.models.LocalModel;
import rekal.models.ModelSpec;
import rekal.models.embed.Embedder;
import rekal.testkit.LoopbackHub;
import rekal.testkit.Sandbox;
import rekal.testkit.TinyModel;

class HubTest {
    private static final TinyModel TINY = new TinyModel(1, 1);

    @TempDir
    Path home;

    private LoopbackHub server;
    private final Map<String, String> variables = new HashMap<>();
    private final List<String> notices = new ArrayList<>();

    @BeforeEach
    void start() throws IOException {
        server = new LoopbackHub();
        variables.put("HF_ENDPOINT", server.endpoint());
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private Hub hub() {
        return new Hub(new HubSettings(variables, home), notices::add, Duration.ofMillis(1));
    }

    /** A known model's name, paths and recipe, with the tiny model's files. */
    private ModelSpec served(ModelSpec like, TinyModel model) {
        String base = like.repository() + "/resolve/" + like.revision() + "/";
        server.files.put(base + like.weights().path(), model.weights());
        server.files.put(base + like.tokenizer().path(), model.tokenizer());
        return new ModelSpec(
                like.name(),
                like.repository(),
                like.revision(),
                pinned(like.weights(), model.weights()),
                pinned(like.tokenizer(), model.tokenizer()),
                like.recipe());
    }

    private static ModelSpec.Pinned pinned(ModelSpec.Pinned like, byte[] content) {
        return new ModelSpec.Pinned(
                like.path(),
                content.length,
                HexFormat.of().formatHex(DigestUtils.getSha256Digest().digest(content)));
    }

    @Test
    void nomicsRecipeIsPrefixMeanLayerNormAndUnitLength() {
        LocalModel model = hub().fetch(served(ModelSpec.NOMIC, TINY), _ -> {});

        try (Embedder embedder = Embedder.load(model)) {
            assertThat(embedder.query("Login test"))
                    .containsExactly(byHand("[CLS] search _ query : login test [SEP]"), within(1e-5f));
            assertThat(embedder.document("login test"))
                    .containsExactly(byHand("[CLS] search _ document : login test [SEP]"), within(1e-5f));
        }
    }

    private static float[] byHand(String tokens) {
        double[] sum = IntStream.range(0, 768)
                .mapToDouble(i -> Arrays.stream(tokens.split(" "))
                        .mapToDouble(token -> TINY.state(token)[i])
                        .sum())
                .toArray();
        double mean = Arrays.stream(sum).average().orElseThrow();
        double length = Math.sqrt(
                Arrays.stream(sum).map(value -> (value - mean) * (value - mean)).sum());
        float[] vector = new float[768];
        IntStream.range(0, 768).forEach(i -> vector[i] = (float) ((sum[i] - mean) / length));
        return vector;
    }

    @Test
    void aRefNamesTheRevisionSoThatTheHubsToolsDoNotPruneIt() {
        ModelSpec spec = served(ModelSpec.MINILM, TINY);

        Path snapshot = hub().fetch(spec, _ -> {}).tokenizer().getParent();

        assertThat(snapshot.resolve("../../refs/rekal"))
                .hasContent(snapshot.getFileName().toString());
    }

    @Test
    void longTextIsCutAtTheModelsLimit() {
        try (Embedder embedder = Embedder.load(hub().fetch(served(ModelSpec.NOMIC, TINY), _ -> {}))) {
            embedder.document("cake \ud83d \0 ".repeat(3000));

            assertThat(embedder.tokens()).isEqualTo(2048);
        }
    }

    @Test
    void filesGoWhereTheHubsOwnToolsPutThem() {
        variables.put("HF_HOME", home.resolve("elsewhere").toString());
        ModelSpec spec = served(ModelSpec.NOMIC, TINY);
        List<Long> progress = new ArrayList<>();

        LocalModel model = hub().fetch(spec, progress::add);
        server.requests.clear();
        hub().fetch(spec, _ -> {});

        assertThat(model.weights())
                .isSymbolicLink()
                .isEqualTo(home.resolve("elsewhere/hub/models--nomic-ai--nomic-embed-text-v1.5/snapshots/"
                        + spec.revision() + "/onnx/model_quantized.onnx"));
        assertThat(progress).isSorted().endsWith(spec.bytes());
        assertThat(server.requests).isEmpty();
    }

    @Test
    void backsOffAndResumes() {
        ModelSpec spec = served(ModelSpec.NOMIC, TINY);
        server.mishaps.addAll(List.of(429, 503, LoopbackHub.CUT));

        hub().fetch(spec, _ -> {}).verify();

        assertThat(server.requests.getLast())
                .endsWith(" bytes=" + spec.weights().size() / 2 + "-");
    }

    @Test
    void waitsAsLongAsTheHubAsksAndSaysSo() {
        ModelSpec spec = served(ModelSpec.NOMIC, TINY);
        server.limitRate(Duration.ofSeconds(1));

        hub().fetch(spec, _ -> {}).verify();

        assertThat(notices).containsExactly("the hub answered 429 (too many requests); trying again in 1 s.");
    }

    @Test
    void aWaitOfHoursIsNamedAndNotSatOut() {
        ModelSpec spec = served(ModelSpec.NOMIC, TINY);
        server.limitRate(Duration.ofHours(2));

        assertThatThrownBy(() -> hub().fetch(spec, _ -> {}))
                .hasMessageContainingAll("429", "120 minutes", "rekal model download");
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void aLaterRunResumesOrStartsOverAsTheHubAllows() {
        ModelSpec spec = served(ModelSpec.NOMIC, TINY);
        server.mishaps.addAll(List.of(LoopbackHub.CUT, 500, 500, 500, 500, 500, LoopbackHub.WHOLE));

        assertThatThrownBy(() -> hub().fetch(spec, _ -> {}))
                .hasMessageContaining("500")
                .hasMessageContaining("rekal model download");
        assertThat(hub().find(spec)).isEmpty();

        hub().fetch(spec, _ -> {}).verify();
        assertThat(server.requests.getLast()).contains("bytes=");
    }

    @Test
    void aFileWithAnotherChecksumIsNeverUsed() {
        ModelSpec spec = served(ModelSpec.NOMIC, TINY);
        served(ModelSpec.NOMIC, new TinyModel(2, 1));

        assertThatThrownBy(() -> hub().fetch(spec, _ -> {})).hasMessageContaining("checksum");
        assertThat(hub().find(spec)).isEmpty();
    }

    @Test
    void aDamagedCacheIsNoticedAndMended() {
        ModelSpec spec = served(ModelSpec.NOMIC, TINY);
        LocalModel model = hub().fetch(spec, _ -> {});
        Sandbox.write(model.weights(), new TinyModel(2, 1).weights());

        assertThatThrownBy(model::verify).hasMessageContaining("checksum");
        hub().fetch(spec, _ -> {}).verify();
    }

    @Test
    void aModelThatFailsItsCheckIsNeverUsed() {
        ModelSpec spec = served(ModelSpec.MINILM, new TinyModel(1, 0));

        assertThatThrownBy(() -> hub().fetch(spec, _ -> {})).hasMessageContaining("related sentences");
        assertThat(hub().find(spec)).isEmpty();
    }

    @Test
    void offlineAsksNobody() {
        variables.put("HF_HUB_OFFLINE", "ON");

        assertThatThrownBy(() -> hub().fetch(served(ModelSpec.NOMIC, TINY), _ -> {}))
                .hasMessageContaining("HF_HUB_OFFLINE");
        assertThat(server.requests).isEmpty();
    }

    @Test
    void goesThroughTheProxyUnlessTheHostIsExempt() throws IOException {
        try (LoopbackHub origin = new LoopbackHub()) {
            ModelSpec spec = served(ModelSpec.NOMIC, TINY);
            variables.putAll(Map.of(
                    "HF_ENDPOINT",
                    origin.endpoint(),
                    "HTTP_PROXY",
                    server.endpoint(),
                    "NO_PROXY",
                    "example.com, 127.0.0.1"));
            assertThatThrownBy(() -> hub().fetch(spec, _ -> {})).isInstanceOf(RefusedException.class);
            assertThat(server.requests).isEmpty();

            variables.remove("NO_PROXY");
            hub().fetch(spec, _ -> {});

            assertThat(server.requests).isNotEmpty().allMatch(request -> request.startsWith(origin.endpoint()));
        }
    }

    @Test
    void theFallbackStandsInForTheDefaultButNeverForAChosenModel() {
        ModelSpec nomic = served(ModelSpec.NOMIC, TINY);
        server.files.clear();
        ModelChoice choice = new ModelChoice(hub(), List.of(nomic, served(ModelSpec.MINILM, new TinyModel(2, 1))));

        ModelChoice.Fetched fetched = choice.fetchDefault(_ -> _ -> {});

        assertThat(fetched.refusals()).singleElement().asString().contains("nomic-embed-text-v1.5", "403");
        assertThat(choice.find(Optional.empty(), Path::of))
                .contains(fetched.model())
                .map(LocalModel::name)
                .contains("all-MiniLM-L6-v2");
        assertThat(choice.find(Optional.of("nomic"), Path::of)).isEmpty();

        served(ModelSpec.NOMIC, TINY);
        assertThat(choice.fetchDefault(_ -> _ -> {}).refusals()).isEmpty();
        assertThat(choice.find(Optional.empty(), Path::of))
                .map(LocalModel::name)
                .contains("nomic-embed-text-v1.5");
        assertThat(choice.find(Optional.of("minilm"), Path::of)).contains(fetched.model());
    }
}
