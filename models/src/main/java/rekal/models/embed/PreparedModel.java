package rekal.models.embed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import rekal.models.LocalModel;

/**
 * A model as ONNX Runtime has optimised it for this processor. It gives the same vectors and loads several times sooner, and its weights
 * are mapped, so that all processes share them.
 *
 * <p>Its folder appears whole or not at all. Whoever finds it damaged deletes it.
 */
record PreparedModel(Path folder) {
    private static final String GRAPH = "model.onnx";
    private static final String WEIGHTS = "weights";
    private static final String CHECKSUM = "checksum";

    /** A smaller model loads at once as it is. */
    private static final long MIN_MODEL_BYTES = 4 << 20;

    static PreparedModel of(LocalModel model, Path cache, OrtEnvironment runtime) {
        return new PreparedModel(cache.resolve(model.id())
                .resolve(runtime.getVersion() + "-"
                        + Integer.toHexString(processor().hashCode())));
    }

    /** Describes the processor, because one home folder may be mounted on several kinds of machine. */
    private static String processor() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"), ISO_8859_1)) {
            return lines.filter(line -> line.startsWith("flags") || line.startsWith("Features"))
                    .findFirst()
                    .orElse("");
        } catch (IOException _) {
            return System.getProperty("os.arch") + " " + Runtime.getRuntime().availableProcessors();
        }
    }

    /** Empty if there is none, or it does not load. */
    Optional<OrtSession> load(OrtEnvironment runtime) {
        if (Files.isDirectory(folder)) {
            try (OrtSession.SessionOptions options = Embedder.options()) {
                options.setOptimizationLevel(OrtSession.SessionOptions.OptLevel.NO_OPT);
                return Optional.of(runtime.createSession(folder.resolve(GRAPH).toString(), options));
            } catch (OrtException _) {
                delete(folder);
            }
        }
        return Optional.empty();
    }

    /** Makes it unless it is there and whole. Returns whether a damaged one was there. */
    boolean renew(LocalModel model, OrtEnvironment runtime) {
        boolean damaged = Files.isDirectory(folder) && !isWhole();
        if (damaged) {
            delete(folder);
        }
        if (!Files.exists(folder) && model.weights().toFile().length() >= MIN_MODEL_BYTES) {
            write(model, runtime);
        }
        return damaged;
    }

    private boolean isWhole() {
        try {
            return Files.readString(folder.resolve(CHECKSUM), ISO_8859_1).equals(checksumOf(folder));
        } catch (IOException _) {
            return false;
        }
    }

    private void write(LocalModel model, OrtEnvironment runtime) {
        Path aside = folder.resolveSibling("." + UUID.randomUUID());
        try (OrtSession.SessionOptions options = Embedder.options()) {
            Files.createDirectories(aside);
            deleteRemains(runtime.getVersion());
            options.setOptimizedModelFilePath(aside.resolve(GRAPH).toString());
            options.addConfigEntry("session.optimized_model_external_initializers_file_name", WEIGHTS);
            options.addConfigEntry("session.save_external_prepacked_constant_initializers", "1");
            runtime.createSession(model.weights().toString(), options).close();
            Files.writeString(aside.resolve(CHECKSUM), checksumOf(aside));
            for (String name : List.of(GRAPH, WEIGHTS, CHECKSUM)) {
                try (FileChannel file = FileChannel.open(aside.resolve(name), StandardOpenOption.WRITE)) {
                    file.force(false);
                }
            }
            Files.move(aside, folder, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | OrtException _) {
            // The cache is read-only or full, or another process was first. The model works as it is.
            delete(aside);
        }
    }

    /** Deletes the copies for other versions of ONNX Runtime, and what a killed process has left. */
    private void deleteRemains(String version) throws IOException {
        long stale = System.currentTimeMillis() - Duration.ofMinutes(10).toMillis();
        try (Stream<Path> others = Files.list(folder.resolveSibling(""))) {
            others.filter(other -> !other.getFileName().toString().startsWith(version + "-")
                            && other.toFile().lastModified() < stale)
                    .forEach(PreparedModel::delete);
        }
    }

    private static String checksumOf(Path folder) throws IOException {
        CRC32C checksum = new CRC32C();
        for (String name : List.of(GRAPH, WEIGHTS)) {
            try (InputStream in = new CheckedInputStream(Files.newInputStream(folder.resolve(name)), checksum)) {
                in.transferTo(OutputStream.nullOutputStream());
            }
        }
        return Long.toHexString(checksum.getValue());
    }

    private static void delete(Path folder) {
        try {
            for (String name : List.of(GRAPH, WEIGHTS, CHECKSUM)) {
                Files.deleteIfExists(folder.resolve(name));
            }
            Files.deleteIfExists(folder);
        } catch (IOException _) {
            // A read-only cache.
        }
    }
}
