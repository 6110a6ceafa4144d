package rekal.index.survival;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rekal.capture.git.History;
import rekal.capture.git.RefWatch;
import rekal.capture.git.Repository;
import rekal.capture.store.Store;
import rekal.index.link.FileLines;

/** The files of all worktrees as they are on disk. Each is read again only when it has changed. For one thread at a time. */
final class WorkingFiles {
    private record WorkingFile(String stamp, FileLines lines) {}

    private static final int REMEMBERED_FILES = 300;

    private final RefWatch refs = new RefWatch();
    private final Map<Path, WorkingFile> files = new HashMap<>();
    private List<Path> workTrees = List.of();

    /** A file's lines in each worktree. */
    List<FileLines> of(Repository repository, String path) {
        if (refs.hasChanged(repository)) {
            workTrees = repository.workTrees();
        }
        return workTrees.stream().map(root -> linesOf(root, path)).toList();
    }

    private FileLines linesOf(Path root, String path) {
        try {
            Path file = root.resolve(path);
            if (!Files.isRegularFile(file) || Files.size(file) > History.MAX_FILE_BYTES) {
                return new FileLines(path, "");
            }
            String stamp = Store.stamp(file);
            WorkingFile known = files.get(file);
            if (known == null || !known.stamp().equals(stamp)) {
                if (files.size() >= REMEMBERED_FILES) {
                    files.clear();
                }
                known = new WorkingFile(stamp, new FileLines(path, new String(Files.readAllBytes(file), UTF_8)));
                files.put(file, known);
            }
            return known.lines();
        } catch (IOException | InvalidPathException _) {
            return new FileLines(path, "");
        }
    }
}
