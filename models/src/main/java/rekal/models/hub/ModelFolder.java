package rekal.models.hub;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import rekal.models.LocalModel;
import rekal.models.ModelException;
import rekal.models.ModelSpec;
import rekal.models.Recipe;

/** A model in a folder of the user's choice: {@code tokenizer.json} and an ONNX file. */
public final class ModelFolder {
    private static final List<String> WEIGHTS =
            List.of("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx");
    private static final int SAMPLES = 64;
    private static final int SAMPLE_BYTES = 4096;

    private ModelFolder() {}

    /** A known model is told by its size. Any other is run as MiniLM is, or as nomic if its {@code config.json} says so. */
    public static LocalModel open(Path folder, List<ModelSpec> known) {
        Path tokenizer = folder.resolve("tokenizer.json");
        Path weights = WEIGHTS.stream()
                .map(folder::resolve)
                .filter(Files::isRegularFile)
                .findFirst()
                .orElse(null);
        if (weights == null || !Files.isRegularFile(tokenizer)) {
            throw new ModelException(
                    folder + " holds no model: it needs tokenizer.json, and model.onnx or model_quantized.onnx.");
        }
        try {
            for (ModelSpec spec : known) {
                if (Files.size(weights) == spec.weights().size()
                        && Files.size(tokenizer) == spec.tokenizer().size()) {
                    return spec.at(weights, tokenizer);
                }
            }
            Path config = folder.resolve("config.json");
            boolean nomic = Files.isRegularFile(config)
                    && Files.readString(config, ISO_8859_1).contains("nomic_bert");
            return new LocalModel(
                    folder.toString(),
                    (nomic ? "nomic-" : "plain-") + fingerprint(weights, tokenizer),
                    weights,
                    tokenizer,
                    nomic ? Recipe.NOMIC : Recipe.PLAIN,
                    null);
        } catch (IOException cause) {
            throw new ModelException("cannot read the model in " + folder + ": " + cause.getMessage(), cause);
        }
    }

    /** Samples are enough, as training changes weights everywhere, and every search has to compute this. */
    private static String fingerprint(Path... files) throws IOException {
        MessageDigest digest = DigestUtils.getSha256Digest();
        for (Path file : files) {
            try (FileChannel channel = FileChannel.open(file)) {
                digest.update(Long.toString(channel.size()).getBytes(UTF_8));
                for (int sample = 0; sample < SAMPLES; sample++) {
                    ByteBuffer bytes = ByteBuffer.allocate(SAMPLE_BYTES);
                    channel.read(bytes, channel.size() * sample / SAMPLES);
                    digest.update(bytes.flip());
                }
            }
        }
        return HexFormat.of().formatHex(digest.digest(), 0, 8);
    }
}
