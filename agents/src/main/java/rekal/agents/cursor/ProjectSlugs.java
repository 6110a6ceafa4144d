package rekal.agents.cursor;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;
import rekal.capture.reader.Folders;
import rekal.capture.reader.WholeRecords;

/** Tells which workspace a project folder stands for. Its name is the workspace's path, with hyphens for all but letters and digits. */
final class ProjectSlugs {
    private ProjectSlugs() {}

    /** Empty unless it is in a work tree or above one. */
    static Optional<String> workspaceOf(Path project, Collection<Path> workTrees) {
        String trusted =
                WholeRecords.beside(project.resolve(".workspace-trusted")).text("workspacePath");
        if (!trusted.isEmpty()) {
            return Optional.of(trusted).filter(path -> Folders.mayConcern(path, workTrees));
        }
        String slug = slug(project.getFileName().toString());
        return Folders.andAbove(workTrees)
                .filter(folder -> slug(folder.toString()).equals(slug))
                .findFirst()
                .or(() -> workTrees.stream()
                        .filter(root -> !isSibling(root, slug))
                        .flatMap(root -> below(root, slug))
                        .findFirst())
                .map(Path::toString);
    }

    /** {@code app-x} beside {@code app} has the same slug as {@code x} inside it. */
    private static boolean isSibling(Path root, String slug) {
        return slug.startsWith(slug(root.toString()) + "-")
                && root.getParent() != null
                && children(root.getParent())
                        .filter(other -> !other.equals(root))
                        .anyMatch(other -> below(other, slug).findAny().isPresent());
    }

    private static Stream<Path> below(Path folder, String slug) {
        String own = slug(folder.toString());
        return own.equals(slug)
                ? Stream.of(folder)
                : slug.startsWith(own + "-")
                        ? children(folder)
                                .filter(child -> !Files.isSymbolicLink(child))
                                .flatMap(child -> below(child, slug))
                        : Stream.of();
    }

    private static Stream<Path> children(Path folder) {
        return Stream.of(requireNonNullElse(folder.toFile().listFiles(File::isDirectory), new File[0]))
                .map(File::toPath);
    }

    private static String slug(String path) {
        return path.replaceAll("[^A-Za-z0-9]+", "-").replaceAll("^-|-$", "");
    }
}
