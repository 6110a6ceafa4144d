package rekal.agents.cursor;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rekal.capture.reader.Folders;
import rekal.capture.reader.WholeRecords;

/**
 * Tells which workspace a project folder stands for. Its name is the workspace's path, with hyphens for all but ASCII letters and digits.
 * So {@code a-b}, {@code a_b} and {@code a/b} share one project folder, and a folder with no such letter shares its parent's.
 */
final class ProjectSlugs {
    private static final Pattern SEPARATORS = Pattern.compile("[^A-Za-z0-9]+");

    private ProjectSlugs() {}

    /** Empty unless it may be in a work tree or above one. The text is empty where the name does not tell, so that the edits must. */
    static Optional<String> workspaceOf(Path project, Collection<Path> workTrees) {
        String slug = slug(project.getFileName().toString());
        List<Path> roots = workTrees.stream()
                .filter(root -> !root.equals(Folders.ANYWHERE))
                .toList();
        String trusted =
                WholeRecords.jsonOrAbsent(project.resolve(".workspace-trusted")).text("workspacePath");
        Set<Path> candidates = new TreeSet<>();
        Folders.andAbove(roots)
                .filter(folder -> slug(folder.toString()).equals(slug))
                .forEach(candidates::add);
        roots.stream().flatMap(root -> named(slug, root)).forEach(candidates::add);
        if (candidates.isEmpty()) {
            return Optional.of(trusted)
                    .filter(path ->
                            path.isEmpty() ? roots.size() < workTrees.size() : Folders.mayConcern(path, workTrees));
        }
        named(slug, Folders.ANYWHERE).forEach(candidates::add);
        if (trusted.startsWith("/")) {
            // It names one of the workspaces that share the folder, which rules out only those above it.
            candidates.removeIf(Path.of(trusted)::startsWith);
            candidates.add(Path.of(trusted));
        }
        Path first = candidates.iterator().next();
        boolean allInOne =
                roots.stream().anyMatch(root -> candidates.stream().allMatch(candidate -> candidate.startsWith(root)));
        return Optional.of(candidates.size() == 1 || allInOne ? first.toString() : "");
    }

    /** The folders with a slug, from one folder down. */
    private static Stream<Path> named(String slug, Path folder) {
        if (!leadsTo(slug, folder)) {
            return Stream.empty();
        }
        Stream<Path> below = Stream.of(requireNonNullElse(folder.toFile().listFiles(), new File[0]))
                .map(File::toPath)
                .filter(child -> leadsTo(slug, child) && Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS))
                .flatMap(child -> named(slug, child));
        return slug(folder.toString()).equals(slug) ? Stream.concat(Stream.of(folder), below) : below;
    }

    private static boolean leadsTo(String slug, Path folder) {
        String own = slug(folder.toString());
        return own.isEmpty() || (slug + "-").startsWith(own + "-");
    }

    private static String slug(String path) {
        return String.join(
                "-",
                SEPARATORS.splitAsStream(path).filter(word -> !word.isEmpty()).toList());
    }
}
