package rekal.engine.source;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import rekal.capture.RekalException;
import rekal.capture.git.FileLog;
import rekal.capture.git.Repository;

/** The files of the work tree that a page may show. */
public record WorkTreeFiles(Repository repository) {
    /** Where a path of the repository lies, or would lie. */
    public Path place(String path) {
        return repository.root().resolve(path);
    }

    /** The work tree's plain files that are not ignored. */
    public List<String> files() {
        return filesAt(".", _ -> true);
    }

    /** Those of some paths that are among the {@link #files}. */
    public List<String> among(Collection<String> paths) {
        return paths.isEmpty() ? List.of() : filesAt(".", Set.copyOf(paths)::contains);
    }

    /** The name that a commit's file has now, after any renames. Empty if it is none of the {@link #files}. */
    public Optional<String> nameNow(String path, String commit) {
        FileLog log = new FileLog(repository);
        String name = path;
        // Renames on branches side by side could lead in a circle.
        Set<String> seen = new HashSet<>();
        Optional<String> deletion = log.firstDeletion(commit, name);
        while (deletion.isPresent() && seen.add(deletion.get())) {
            name = renamed(name, log.renameIn(deletion.get(), name));
            deletion = log.firstDeletion(deletion.get(), name);
        }
        return Optional.of(has(name) ? name : renamed(name, log.uncommittedRename(name)))
                .filter(this::has);
    }

    private static String renamed(String path, Optional<FileLog.Rename> rename) {
        return rename.map(FileLog.Rename::to).orElse(path);
    }

    private boolean has(String path) {
        return !filesAt(path, path::equals).isEmpty();
    }

    private List<String> filesAt(String path, Predicate<String> wanted) {
        return repository
                .in(repository.root())
                .git()
                .with("--literal-pathspecs")
                .run("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", path)
                .fields()
                .stream()
                .filter(wanted)
                .distinct()
                .filter(file -> Files.isRegularFile(place(file), LinkOption.NOFOLLOW_LINKS))
                .sorted()
                .toList();
    }

    /** The place of one of {@link #files}. Any other path is refused, and so is a symbolic link. */
    public Path file(String path) {
        if (!has(path)) {
            throw new RekalException(
                    path
                            + " is not a plain file of this work tree. It may be a link or ignored, or have been moved or deleted.");
        }
        return repository.root().resolve(path);
    }

    /** The name of the work tree's folder. */
    public String name() {
        return String.valueOf(repository.root().getFileName());
    }
}
