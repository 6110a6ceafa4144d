package rekal.dist;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Builds {@code dist/target/rekal} and its archive. Maven runs it on the JDK that the image is cut from. */
public final class ImageBuilder {
    private static final String MODULES =
            "java.base,java.sql,java.naming,jdk.httpserver,jdk.management,jdk.unsupported";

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
    public static void main(String[] arguments) throws IOException, InterruptedException {
        ImageBuilder builder = new ImageBuilder(Path.of(arguments[0]).toRealPath());
        builder.build();
        if (Boolean.parseBoolean(arguments[2])) {
            builder.run("tar", "-czf", "rekal-" + arguments[1] + "-" + builder.platform.name() + ".tar.gz", "rekal");
        }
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
                "--no-header-files",
                "--no-man-pages",
                "--output",
                "rekal/runtime");
        List<String> jars = new ArrayList<>();
        for (String jar : Files.readString(target.resolve("classpath")).strip().split(File.pathSeparator)) {
            jars.add(repack(Path.of(jar)));
        }
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, String.join(" ", jars));
        new JarOutputStream(Files.newOutputStream(image.resolve("lib/rekal.jar")), manifest).close();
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

    /** Records the classes that commands load, and how their methods run, so that each start can skip that work. */
    private void train() throws IOException, InterruptedException {
        run("rm", "-rf", "training");
        run(
                image.resolve("runtime/bin/java").toString(),
                "@rekal/lib/java.options",
                "-XX:AOTCacheOutput=rekal/lib/rekal.aot",
                "-Drekal.home=" + image,
                "-Djava.library.path=" + image.resolve("native"),
                "-cp",
                image.resolve("lib/rekal.jar").toString(),
                "rekal.cli.Main",
                "train",
                target.resolve("training").toString());
        run("rm", "-rf", "training");
    }

    /** Copies a jar without its native libraries, which it would otherwise unpack at every start. */
    private String repack(Path jar) throws IOException {
        String name = jar.getFileName().toString();
        try (ZipFile from = new ZipFile(jar.toFile());
                ZipOutputStream to = new ZipOutputStream(new BufferedOutputStream(
                        Files.newOutputStream(image.resolve("lib").resolve(name))))) {
            OldClasses oldClasses = new OldClasses(from);
            for (ZipEntry entry : Collections.list(from.entries())) {
                try (InputStream content = from.getInputStream(entry)) {
                    Optional<String> unpacked = platform.unpackedName(entry.getName());
                    if (!Platform.isNative(entry.getName())) {
                        to.putNextEntry(new ZipEntry(entry.getName()));
                        to.write(
                                entry.getName().endsWith(".class")
                                        ? oldClasses.renew(content.readAllBytes())
                                        : content.readAllBytes());
                    } else if (unpacked.isPresent()) {
                        Files.copy(content, image.resolve("native").resolve(unpacked.get()));
                    }
                }
            }
        }
        return name;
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
