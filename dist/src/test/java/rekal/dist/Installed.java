package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** A sandbox with a copy of the built program, and neither rekal nor a JDK 25 on its PATH. */
final class Installed extends Sandbox implements AutoCloseable {
    static final Path CHECKOUT = Path.of(System.getProperty("rekal.root"));
    static final Path IMAGE = copyImage();

    String program = IMAGE.resolve("bin/rekal").toString();

    Installed(Path directory, String name) {
        super(directory, name);
        variables.put(
                "TMPDIR",
                unchecked(() -> Files.createDirectories(root.resolve("tmp"))).toString());
    }

    /** The program must run wherever it is put, so the tests do not run it where it was built. */
    private static Path copyImage() {
        Path copy = CHECKOUT.resolve("dist/target/copied é here");
        SafeFiles.delete(copy);
        ProcessBuilder copying = new ProcessBuilder("cp", "-Rp", "rekal", copy.toString())
                .directory(copy.getParent().toFile());
        assertThat(unchecked(() -> copying.start().waitFor())).isZero();
        return copy;
    }

    Output rekal(String... arguments) {
        return run(program, arguments);
    }

    Process start(String... arguments) {
        return unchecked(() -> builder(
                        folder,
                        Stream.concat(Stream.of(program), Stream.of(arguments)).toList())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start());
    }

    Json json(String... arguments) {
        return JsonText.parse(
                rekal(Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray(String[]::new))
                        .succeeded()
                        .out());
    }

    void useRealModel() {
        requireModel(rekal("model", "use", "minilm", "--global"));
    }

    /** Waits for something that a background process does. */
    static void await(String what, BooleanSupplier happened) {
        for (long deadline = System.nanoTime() + Duration.ofSeconds(90).toNanos(); !happened.getAsBoolean(); ) {
            assertThat(System.nanoTime() - deadline).as("waiting until " + what).isNegative();
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
    }

    /** Ends the worker, which would otherwise race the deletion of its folder. */
    @Override
    public void close() {
        run(IMAGE.resolve("bin/rekal").toString(), "clean");
    }

    /** Installs or upgrades as a user does, and runs that program from then on. */
    void install(Path prefix) {
        variables.put("REKAL_IMAGE", IMAGE.toString());
        run(CHECKOUT.resolve("install.sh").toString(), "--prefix", prefix.toString(), "--no-model")
                .succeeded();
        program = prefix.resolve("bin/rekal").toString();
    }
}
