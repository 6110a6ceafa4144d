package rekal.engine.hook;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import rekal.capture.git.Repository;
import rekal.capture.session.ToolUse;

/**
 * Finds the work trees that an event's paths lie in. An agent may have entered another worktree, or edit a file there, while its hooks
 * still run where it started. This starts no git.
 */
record WorkTreeFinder(Repository repository) {
    /** The root of this repository's work tree that holds a folder. */
    Optional<Path> around(String folder) {
        return around(real(repository.environment().resolve(folder)));
    }

    /** The innermost one, since worktrees may be nested. */
    private Optional<Path> around(Path real) {
        return Stream.iterate(real, Objects::nonNull, Path::getParent)
                .filter(root -> root.equals(repository.workTree())
                        || (Files.isDirectory(Repository.gitDirOf(root)) && repository.hasWorkTree(root)))
                .findFirst();
    }

    /** Whether a folder is another repository's, and not within one of this one's work trees. */
    boolean isInAnotherRepository(String folder) {
        Path real = real(repository.environment().resolve(folder));
        return around(real).isEmpty()
                && Files.isDirectory(real)
                && Repository.rootAround(real).isPresent();
    }

    /** The edits by the root of their work tree, each with an absolute path below it. Those of other files are left out. */
    Map<Path, List<ToolUse>> byWorkTree(List<ToolUse> edits) {
        Map<Path, List<ToolUse>> byRoot = new LinkedHashMap<>();
        for (ToolUse edit : edits) {
            for (Path file : namesOf(repository.environment().resolve(Objects.requireNonNull(edit.path())))) {
                around(file)
                        .ifPresent(root -> byRoot.computeIfAbsent(root, _ -> new ArrayList<>())
                                .add(ToolUse.editing(edit.tool(), file.toString(), edit.written())));
            }
        }
        return byRoot;
    }

    /** A file that is itself a link has two: earlier edits may have been made, and stored, under either. */
    private static List<Path> namesOf(Path file) {
        return Stream.of(real(file), inRealFolder(file)).distinct().toList();
    }

    /** Resolves the links in as much of a path as exists. */
    private static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException _) {
            return inRealFolder(path);
        }
    }

    private static Path inRealFolder(Path path) {
        Path parent = path.getParent();
        return parent == null ? path : real(parent).resolve(path.getFileName());
    }
}
