package rekal.capture.git;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.Environment;

/** Opens repositories for a long-lived process, and asks git only once about each work tree. Safe for many threads. */
@API(status = INTERNAL)
public final class KnownWorkTrees {
    private static final List<String> OVERRIDES =
            List.of("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_CEILING_DIRECTORIES");

    /** A work tree, with what its {@code .git} was: a folder's inode, or a file's text. */
    private record Key(Path root, String link) {}

    private final Map<Key, Path> commonDirs = new ConcurrentHashMap<>();

    public Repository open(Environment environment) {
        Key key =
                OVERRIDES.stream().anyMatch(environment.variables()::containsKey) ? null : keyOf(environment.folder());
        Path known = key == null ? null : commonDirs.get(key);
        if (key != null && known != null) {
            return new Repository(environment, known, key.root());
        }
        Repository repository = Repository.open(environment);
        if (key != null && key.root().equals(repository.workTree())) {
            commonDirs.put(key, repository.commonDir());
        }
        return repository;
    }

    private static @Nullable Key keyOf(Path folder) {
        try {
            for (Path at = folder.toRealPath(); at != null && !at.endsWith(".git"); at = at.getParent()) {
                Path git = at.resolve(".git");
                if (Files.exists(git)) {
                    BasicFileAttributes attributes = Files.readAttributes(git, BasicFileAttributes.class);
                    return new Key(
                            at,
                            attributes.isDirectory() ? String.valueOf(attributes.fileKey()) : Files.readString(git));
                }
            }
        } catch (IOException _) {
            // git will say what is wrong.
        }
        return null;
    }
}
