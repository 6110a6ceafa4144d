package rekal.dist;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** Copies the jars into an image. Their native libraries are set beside them, since they would otherwise be unpacked at every start. */
record Libraries(List<Path> jars, Platform platform, Path image) {
    private static final Pattern UNUSED_RESOURCES = Pattern.compile(String.join(
            "|",
            // The classes are rewritten, and the ahead-of-time cache would leave out those of a signed jar.
            "META-INF/[^/]+\\.(SF|RSA|DSA)",
            "META-INF/maven/.*pom\\.xml",
            // rekal uses ICU only to fold letters, which needs no locale, name or dictionary.
            "com/ibm/icu/impl/data/icudata/(.*\\.res|.*/.*|unames\\.icu|uts46\\.nrm|.*\\.(cfu|spp))",
            "META-INF/resources/webjars/(?!.*/(highlight\\.min\\.js|marked\\.esm\\.js|LICENSE)$).*"));

    void copy() throws IOException {
        List<URL> addresses = new ArrayList<>();
        for (Path jar : jars) {
            addresses.add(jar.toUri().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(addresses.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            LeanClasses lean = new LeanClasses(loader);
            jars.parallelStream().forEach(jar -> repack(jar, lean));
        }
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes()
                .put(
                        Attributes.Name.CLASS_PATH,
                        jars.stream().map(jar -> jar.getFileName().toString()).collect(Collectors.joining(" ")));
        new JarOutputStream(Files.newOutputStream(image.resolve("lib/rekal.jar")), manifest).close();
    }

    private void repack(Path jar, LeanClasses lean) {
        try (ZipFile from = new ZipFile(jar.toFile());
                ZipOutputStream to = new ZipOutputStream(new BufferedOutputStream(
                        Files.newOutputStream(image.resolve("lib").resolve(jar.getFileName()))))) {
            for (ZipEntry entry : Collections.list(from.entries())) {
                String name = entry.getName();
                try (InputStream content = from.getInputStream(entry)) {
                    Optional<String> unpacked = platform.unpackedName(name);
                    if (Platform.isNative(name) && unpacked.isPresent()) {
                        Files.copy(content, image.resolve("native").resolve(unpacked.get()));
                    } else if (isKept(entry)) {
                        to.putNextEntry(new ZipEntry(name));
                        if (name.equals(JarFile.MANIFEST_NAME)) {
                            withoutDigests(new Manifest(content)).write(to);
                        } else {
                            to.write(
                                    name.endsWith(".class")
                                            ? lean.rewrite(name, content.readAllBytes())
                                            : content.readAllBytes());
                        }
                    }
                }
            }
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    private static boolean isKept(ZipEntry entry) {
        return !entry.isDirectory()
                && !Platform.isNative(entry.getName())
                && !UNUSED_RESOURCES.matcher(entry.getName()).matches();
    }

    private static Manifest withoutDigests(Manifest manifest) {
        manifest.getEntries().keySet().removeIf(name -> !name.endsWith("/"));
        return manifest;
    }
}
