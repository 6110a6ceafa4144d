package rekal.models.embed;

import static java.util.Objects.requireNonNullElse;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.LongAdder;
import rekal.models.LocalModel;
import rekal.models.ModelException;

/**
 * A loaded model. Any number of threads may embed at once, and none may be doing so when it is closed.
 *
 * <p>Each call runs one unpadded text on its caller's thread. A quantised model scales by its whole input, so a batch
 * would make a vector depend on its neighbours; and one-thread calls side by side are faster than threads within a call.
 */
public final class Embedder implements AutoCloseable {
    private static final float LAYER_NORM_EPSILON = 1e-5f;
    /** A question, a passage that answers it, and one that does not. */
    private static final List<List<String>> PROBES = List.of(
            List.of(
                    "why does the login test fail",
                    "the login test fails because the session expires",
                    "bake a cake with flour and eggs"),
            List.of(
                    "make the database query faster",
                    "an index makes the database query run quickly",
                    "my sister plays violin on sundays"));

    private final LocalModel model;
    private final OrtEnvironment runtime;
    private final OrtSession session;
    private final Set<String> inputs;
    private final NativeTokenizer tokenizer;
    private final LongAdder tokens = new LongAdder();

    private Embedder(LocalModel model, Optional<Path> cache) throws OrtException, IOException {
        this.model = model;
        CompletableFuture<NativeTokenizer> loading = CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return new NativeTokenizer(
                                model.tokenizer(), model.recipe().maxTokens());
                    } catch (IOException cause) {
                        throw new UncheckedIOException(cause);
                    }
                },
                task -> Thread.ofPlatform().daemon().start(task));
        runtime = runtime();
        Optional<OrtSession> prepared =
                cache.flatMap(folder -> PreparedModel.of(model, folder, runtime).load(runtime));
        try (OrtSession.SessionOptions options = options()) {
            session = prepared.isPresent()
                    ? prepared.get()
                    : runtime.createSession(model.weights().toString(), options);
        }
        inputs = session.getInputNames();
        tokenizer = loading.join();
    }

    private static OrtEnvironment runtime() throws OrtException {
        OrtEnvironment runtime = OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
        runtime.setTelemetry(false);
        removeTemporaryFolder();
        return runtime;
    }

    static OrtSession.SessionOptions options() throws OrtException {
        OrtSession.SessionOptions options = new OrtSession.SessionOptions();
        options.setIntraOpNumThreads(1);
        options.setSessionLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
        // A plan for each length of input would be kept for ever.
        options.setMemoryPatternOptimization(false);
        return options;
    }

    /** ONNX Runtime makes a temporary folder even with nothing to unpack, and a process that is halted or killed would leave it behind. */
    private static void removeTemporaryFolder() {
        try {
            Field folder = Class.forName("ai.onnxruntime.OnnxRuntime").getDeclaredField("tempDirectory");
            folder.setAccessible(true);
            if (System.getProperty("onnxruntime.native.path") != null && folder.get(null) instanceof Path path) {
                Files.deleteIfExists(path);
            }
        } catch (ReflectiveOperationException | IOException _) {
            // Then an empty folder stays behind, and nothing worse.
        }
    }

    public static Embedder load(LocalModel model) {
        return load(model, Optional.empty());
    }

    /** From the copy that was prepared in a cache, if there is one. */
    public static Embedder load(LocalModel model, Optional<Path> cache) {
        try {
            return new Embedder(model, cache);
        } catch (OrtException | IOException | RuntimeException | LinkageError cause) {
            throw cannotLoad(model, cause);
        }
    }

    /** Keeps a copy that loads sooner, where the cache can be written. Returns whether it has found a damaged one, which may be loaded. */
    public static boolean prepare(LocalModel model, Path cache) {
        try {
            OrtEnvironment runtime = runtime();
            return PreparedModel.of(model, cache, runtime).renew(model, runtime);
        } catch (OrtException | RuntimeException | LinkageError cause) {
            throw cannotLoad(model, cause);
        }
    }

    private static ModelException cannotLoad(LocalModel model, Throwable cause) {
        Throwable reason = cause instanceof CompletionException && cause.getCause() != null ? cause.getCause() : cause;
        return new ModelException("cannot load the model " + model.name() + ": " + firstLine(reason), cause);
    }

    private static String firstLine(Throwable cause) {
        return requireNonNullElse(cause.getMessage(), cause.toString())
                .lines()
                .findFirst()
                .orElse("");
    }

    public LocalModel model() {
        return model;
    }

    /** How many tokens have gone through the model. */
    public long tokens() {
        return tokens.sum();
    }

    public float[] query(String text) {
        return embed(model.recipe().queryPrefix() + text);
    }

    public float[] document(String text) {
        return embed(model.recipe().documentPrefix() + text);
    }

    /** Fails unless related sentences score above unrelated ones. Quantised arithmetic can go wrong on some processors. */
    public void check() {
        for (List<String> probe : PROBES) {
            float[] question = query(probe.get(0));
            if (!(dot(question, document(probe.get(1))) > dot(question, document(probe.get(2))))) {
                throw new ModelException(
                        "the model " + model.name() + " does not tell related sentences from unrelated ones here,"
                                + " so it is not used. Choose another with 'rekal model use'.");
            }
        }
    }

    private float[] embed(String text) {
        long[] ids = tokenizer.encode(text);
        long[] shape = {1, ids.length};
        long[] ones = new long[ids.length];
        Arrays.fill(ones, 1);
        tokens.add(ids.length);
        try (OnnxTensor idTensor = OnnxTensor.createTensor(runtime, LongBuffer.wrap(ids), shape);
                OnnxTensor mask = OnnxTensor.createTensor(runtime, LongBuffer.wrap(ones), shape);
                OnnxTensor types = OnnxTensor.createTensor(runtime, LongBuffer.allocate(ids.length), shape)) {
            Map<String, OnnxTensor> feed =
                    new HashMap<>(Map.of("input_ids", idTensor, "attention_mask", mask, "token_type_ids", types));
            feed.keySet().retainAll(inputs);
            try (OrtSession.Result result = session.run(feed)) {
                OnnxTensor states = (OnnxTensor) result.get("last_hidden_state").orElse(result.get(0));
                long[] dimensions = states.getInfo().getShape();
                return pool(states.getFloatBuffer().array(), (int) dimensions[dimensions.length - 1]);
            }
        } catch (OrtException | RuntimeException cause) {
            throw new ModelException("the model " + model.name() + " failed: " + firstLine(cause), cause);
        }
    }

    private float[] pool(float[] states, int width) {
        float[] mean = new float[width];
        for (int token = 0; token < states.length; token += width) {
            for (int i = 0; i < width; i++) {
                mean[i] += states[token + i];
            }
        }
        scale(mean, (float) width / states.length);
        if (model.recipe().layerNorm()) {
            float sum = 0;
            for (float value : mean) {
                sum += value;
            }
            for (int i = 0; i < width; i++) {
                mean[i] -= sum / width;
            }
            scale(mean, 1 / (float) Math.sqrt(dot(mean, mean) / width + LAYER_NORM_EPSILON));
        }
        float[] vector = Arrays.copyOf(mean, Math.min(width, model.recipe().dimensions()));
        scale(vector, 1 / Math.max((float) Math.sqrt(dot(vector, vector)), Float.MIN_NORMAL));
        return vector;
    }

    private static void scale(float[] vector, float factor) {
        for (int i = 0; i < vector.length; i++) {
            vector[i] *= factor;
        }
    }

    private static float dot(float[] a, float[] b) {
        float sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }

    @Override
    public void close() {
        tokenizer.close();
        try {
            session.close();
        } catch (OrtException cause) {
            throw new ModelException("cannot unload the model " + model.name(), cause);
        }
    }
}
