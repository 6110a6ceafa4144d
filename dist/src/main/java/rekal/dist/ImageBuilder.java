package rekal.dist;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** Builds {@code dist/target/rekal} and its archive. Maven runs it on the JDK that the image is cut from. */
public final class ImageBuilder {
    private static final String MODULES =
            "java.base,java.sql,jdk.charsets,jdk.httpserver,jdk.management,jdk.unsupported";

    private final Platform platform = Platform.current();
    private final Path checkout;
    private final Path target;
    private final Path image;

    private ImageBuilder(Path checkout) {
        this.checkout = checkout;
        target = checkout.resolve("dist/target");
        image = target.resolve("rekal");
    }

    /** Takes the checkout, the version, and whether to make the archive. */
    public static void main(String[] arguments) throws IOException, InterruptedException, NoSuchAlgorithmException {
        ImageBuilder builder = new ImageBuilder(Path.of(arguments[0]).toRealPath());
        builder.build();
        if (Boolean.parseBoolean(arguments[2])) {
            builder.archive("rekal-" + arguments[1] + "-" + builder.platform.name() + ".tar.gz");
        }
    }

    private void archive(String name) throws IOException, InterruptedException, NoSuchAlgorithmException {
        run("tar", "-czf", name, "rekal");
        byte[] sum = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(target.resolve(name)));
        Files.writeString(target.resolve(name + ".sha256"), HexFormat.of().formatHex(sum) + "  " + name + "\n");
    }

    private void build() throws IOException, InterruptedException {
        run("rm", "-rf", "rekal");
        for (String folder : List.of("bin", "lib", "native")) {
            Files.createDirectories(image.resolve(folder));
        }
        run(
                Path.of(System.getProperty("java.home"), "bin", "jlink").toString(),
                "--add-modules",
                MODULES,
                "--strip-java-debug-attributes",
                "--compress=zip-9",
                "--no-header-files",
                "--no-man-pages",
                "--output",
                "rekal/runtime");
        run(
                "rm",
                "rekal/runtime/bin/keytool",
                "rekal/runtime/bin/jwebserver",
                "rekal/runtime/lib/classlist",
                "rekal/runtime/lib/jrt-fs.jar");
        new Libraries(
                        Stream.of(Files.readString(target.resolve("classpath"))
                                        .strip()
                                        .split(File.pathSeparator))
                                .map(Path::of)
                                .toList(),
                        platform,
                        image)
                .copy();
        slimNativeLibraries();

        Path scripts = checkout.resolve("dist/src/main/sh");
        for (String file : List.of("java.options", "capture.options", "hashing.json")) {
            Files.copy(scripts.resolve(file), image.resolve("lib").resolve(file));
        }
        Files.setPosixFilePermissions(
                Files.copy(scripts.resolve("rekal"), image.resolve("bin/rekal")),
                PosixFilePermissions.fromString("rwxr-xr-x"));
        for (String file : List.of("LICENSE", "NOTICE", "README.md")) {
            Files.copy(checkout.resolve(file), image.resolve(file));
        }
        train();
    }

    /** Records the classes that commands load, so that each start can skip that work. */
    private void train() throws IOException, InterruptedException {
        run("rm", "-rf", "training");
        run(
                image.resolve("runtime/bin/java").toString(),
                "@rekal/lib/java.options",
                "-XX:AOTCacheOutput=rekal/lib/rekal.aot",
                "-XX:-AOTRecordTraining",
                "-Drekal.home=" + image,
                "-Djava.library.path=" + image.resolve("native"),
                "-cp",
                image.resolve("lib/rekal.jar").toString(),
                "rekal.cli.Main",
                "train",
                target.resolve("training").toString());
        run("rm", "-rf", "training");
    }

    /** Drops DuckDB's code for the other processor on macOS, and debugging symbols on Linux, if the tool for that is installed. */
    private void slimNativeLibraries() throws IOException, InterruptedException {
        if (platform.mac()) {
            String duckDb = "rekal/native/libduckdb_java.dylib";
            String processor = platform.arm() ? "arm64" : "x86_64";
            runIfInstalled("lipo", "-thin " + processor + " -output " + duckDb + " " + duckDb);
        } else {
            runIfInstalled(
                    "strip", "--strip-unneeded rekal/native/* rekal/runtime/lib/*.so rekal/runtime/lib/server/*.so");
        }
    }

    private void runIfInstalled(String tool, String arguments) throws IOException, InterruptedException {
        run("sh", "-c", "! command -v " + tool + " >/dev/null || " + tool + " " + arguments);
    }

    private void run(String... command) throws IOException, InterruptedException {
        int exitCode = new ProcessBuilder(command)
                .directory(target.toFile())
                .inheritIO()
                .start()
                .waitFor();
        if (exitCode != 0) {
            throw new IOException(String.join(" ", command) + " ended with " + exitCode);
        }
    }
}
