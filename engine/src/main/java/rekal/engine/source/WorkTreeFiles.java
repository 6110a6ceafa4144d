package rekal.engine.source;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;

/** The files of the work tree that a page may show. */
public record WorkTreeFiles(Repository repository) {
    /** Where a path of the repository lies, or would lie. */
    public Path place(String path) {
        return repository.root().resolve(path);
    }

    /** The work tree's plain files that are not ignored. */
    public List<String> files() {
        return filesAt(".");
    }

    private List<String> filesAt(String path) {
        return repository
                .in(repository.root())
                .git()
                .with("--literal-pathspecs")
                .run("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", path)
                .fields()
                .stream()
                .distinct()
                .filter(file -> Files.isRegularFile(place(file), LinkOption.NOFOLLOW_LINKS))
                .sorted()
                .toList();
    }

    /** The place of one of {@link #files}. Any other path is refused, and so is a symbolic link. */
    public Path file(String path) {
        if (!filesAt(path).contains(path)) {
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
