package rekal.capture.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Objects;
import java.util.stream.Stream;
import rekal.capture.Environment;

/** Where agents keep things, and which folders may have to do with a repository. */
public final class Folders {
    /** A work tree that every transcript has to do with. */
    public static final Path ANYWHERE = Path.of("/");

    private Folders() {}

    /** Whether a folder is in a work tree or above one. An unknown one may be. */
    public static boolean mayConcern(String folder, Collection<Path> workTrees) {
        if (folder.isEmpty()) {
            return true;
        }
        try {
            Path given = Path.of(folder);
            Path real = new File(folder).getCanonicalFile().toPath();
            return given.isAbsolute()
                    && workTrees.stream()
                            .anyMatch(root -> given.startsWith(root) || real.startsWith(root) || root.startsWith(real));
        } catch (IOException | InvalidPathException _) {
            return false;
        }
    }

    /** The work trees, and every folder above them. */
    public static Stream<Path> andAbove(Collection<Path> workTrees) {
        return Stream.concat(
                        workTrees.stream(),
                        workTrees.stream().flatMap(root -> Stream.iterate(root, Objects::nonNull, Path::getParent)))
                .distinct();
    }

    public static Path config(Environment environment) {
        return environment.path("XDG_CONFIG_HOME").orElse(environment.home().resolve(".config"));
    }

    /** A file's name without its extension. */
    public static String stem(Path file) {
        return file.getFileName().toString().replaceFirst("\\.[^.]*$", "");
    }

    /** The folder that one of an editor's {@code workspaceStorage} stands for. Empty for several, or one on another machine. */
    public static String ofWorkspace(Path storage) {
        String address =
                WholeRecords.jsonOrAbsent(storage.resolve("workspace.json")).text("folder");
        try {
            return address.startsWith("file:///")
                    ? URLDecoder.decode(address.substring("file://".length()).replace("+", "%2B"), UTF_8)
                    : "";
        } catch (IllegalArgumentException _) {
            return "";
        }
    }

    /** Whether a path is in a folder, also once its links are followed. */
    public static boolean liesIn(Path path, Path folder) {
        try {
            return path.startsWith(folder)
                    && path.toFile()
                            .getCanonicalFile()
                            .toPath()
                            .startsWith(folder.toFile().getCanonicalFile().toPath());
        } catch (IOException | InvalidPathException _) {
            return false;
        }
    }
}
