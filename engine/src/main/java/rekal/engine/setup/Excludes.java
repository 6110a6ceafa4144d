package rekal.engine.setup;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apiguardian.api.API;
import rekal.capture.git.Repository;
import rekal.capture.store.SafeFiles;

/** The entries in {@code info/exclude} that keep rekal's own files out of {@code git status}. */
@API(status = INTERNAL)
public record Excludes(Repository repository) {
    private static final String COMMENT = HookFile.MARK.strip() + "\n";

    private Path file() {
        return repository.commonDir().resolve("info/exclude");
    }

    /** Hides a file, if it is in the work tree. */
    public void add(Path path) throws IOException {
        set(path, true);
    }

    public void remove(Path path) throws IOException {
        set(path, false);
    }

    private void set(Path path, boolean hidden) throws IOException {
        Path root = repository.workTree();
        if (root == null || !path.startsWith(root) || path.startsWith(repository.commonDir())) {
            return;
        }
        String entry = COMMENT + "/" + root.relativize(path).toString().replaceAll("[\\\\*?\\[]", "\\\\$0") + "\n";
        String text = SafeFiles.read(file());
        if (text.contains(entry) != hidden) {
            Files.createDirectories(file().getParent());
            SafeFiles.replace(file(), hidden ? entry + text : text.replace(entry, ""));
        }
    }

    void removeAll() {
        String text = SafeFiles.read(file());
        if (text.contains(COMMENT)) {
            SafeFiles.replace(file(), text.replaceAll(COMMENT + ".*\n", ""));
        }
    }
}
