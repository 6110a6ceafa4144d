package rekal.models;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;

/** A model on the Hugging Face hub, pinned to a revision and to checksums. */
public record ModelSpec(
        String name, String repository, String revision, Pinned weights, Pinned tokenizer, Recipe recipe) {
    /** A file, by its path in the repository. */
    public record Pinned(String path, long size, String sha256) {
        public boolean matches(Path file) throws IOException {
            if (Files.size(file) != size) {
                return false;
            }
            MessageDigest digest = DigestUtils.getSha256Digest();
            try (InputStream input = Files.newInputStream(file)) {
                input.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            }
            return HexFormat.of().formatHex(digest.digest()).equals(sha256);
        }
    }

    public static final ModelSpec NOMIC = new ModelSpec(
            "nomic-embed-text-v1.5",
            "nomic-ai/nomic-embed-text-v1.5",
            "e9b6763023c676ca8431644204f50c2b100d9aab",
            new Pinned(
                    "onnx/model_quantized.onnx",
                    137_296_292,
                    "b4342336debaea79de872370664b0aaeb67dea4605513d00ee236ea871a81f27"),
            new Pinned("tokenizer.json", 711_396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"),
            Recipe.NOMIC);

    public static final ModelSpec MINILM = new ModelSpec(
            "all-MiniLM-L6-v2",
            "Xenova/all-MiniLM-L6-v2",
            "751bff37182d3f1213fa05d7196b954e230abad9",
            new Pinned(
                    "onnx/model_quantized.onnx",
                    22_972_370,
                    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"),
            new Pinned("tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
            Recipe.PLAIN);

    /** The default first, then the one that stands in when the hub refuses it. */
    public static final List<ModelSpec> KNOWN = List.of(NOMIC, MINILM);

    public long bytes() {
        return weights.size() + tokenizer.size();
    }

    /** Whether a user's word means this model: its name, its repository, or the part of its name that stands out. */
    public boolean isCalled(String word) {
        return word.equalsIgnoreCase(name)
                || word.equalsIgnoreCase(repository)
                || word.equalsIgnoreCase(name.replaceFirst("^all-", "").split("-")[0]);
    }

    public LocalModel at(Path weightsFile, Path tokenizerFile) {
        return new LocalModel(
                name, name + "-" + weights.sha256().substring(0, 8), weightsFile, tokenizerFile, recipe, this);
    }
}
