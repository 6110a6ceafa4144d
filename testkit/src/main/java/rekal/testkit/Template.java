package rekal.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static rekal.testkit.Sandbox.unchecked;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A folder that is prepared once, and copied for each test. It is deleted when the JVM ends. */
public final class Template {
    private final Path original;
    /** A folder comes before what it holds. */
    private final List<Path> paths;

    public Template(Consumer<Path> preparation) {
        original = unchecked(() -> Files.createTempDirectory("template").toRealPath());
        preparation.accept(original);
        paths = unchecked(() -> {
            try (Stream<Path> walk = Files.walk(original)) {
                return walk.toList();
            }
        });
        paths.forEach(path -> path.toFile().deleteOnExit());
    }

    /** Copies the files with their times and permissions. A text that names the original's path names the copy's. */
    public Path copyTo(Path directory) {
        return unchecked(() -> {
            Path root = directory.toRealPath();
            for (Path path : paths.subList(1, paths.size())) {
                Path copy =
                        Files.copy(path, root.resolve(original.relativize(path)), StandardCopyOption.COPY_ATTRIBUTES);
                if (isTextThatNamesOriginal(path)) {
                    Files.writeString(copy, Files.readString(path).replace(original.toString(), root.toString()));
                }
            }
            return root;
        });
    }

    private boolean isTextThatNamesOriginal(Path path) throws IOException {
        String bytes = Files.isRegularFile(path) ? Files.readString(path, ISO_8859_1) : "";
        return !bytes.contains("\0")
                && bytes.contains(new String(original.toString().getBytes(UTF_8), ISO_8859_1));
    }
}
