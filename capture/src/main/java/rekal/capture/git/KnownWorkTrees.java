package rekal.capture.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import rekal.capture.CacheScope;
import rekal.capture.Environment;

/**
 * Spares a long-lived process a run of git for each request. A work tree's git folder is read from the disk every time, so a
 * repository that has moved is never looked for at its old path. All that is remembered is that git agreed with that reading.
 */
final class KnownWorkTrees implements CacheScope.Cache {
    /** With any of these set, git does not go by the files. */
    private static final List<String> OVERRIDES =
            List.of("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_CEILING_DIRECTORIES");

    private final Set<List<Object>> confirmed = ConcurrentHashMap.newKeySet();

    Repository open(Environment environment, CacheScope caches) {
        if (OVERRIDES.stream().anyMatch(environment.variables()::containsKey)) {
            return Repository.askGit(environment, caches);
        }
        try {
            Path folder = environment.folder().toRealPath();
            Optional<Path> root =
                    Repository.rootAround(folder).filter(found -> !folder.startsWith(found.resolve(".git")));
            if (root.isPresent()) {
                return open(root.get(), environment, caches);
            }
        } catch (IOException _) {
            // git will say what is wrong.
        }
        return Repository.askGit(environment, caches);
    }

    private Repository open(Path root, Environment environment, CacheScope caches) throws IOException {
        Path commonDir = Repository.commonDirOf(root).toRealPath();
        // The inode tells apart repositories that have had the same path.
        List<Object> layout = List.of(root, commonDir, Files.getAttribute(commonDir, "unix:ino"));
        if (confirmed.contains(layout)) {
            return new Repository(environment, commonDir, root, caches);
        }
        Repository repository = Repository.askGit(environment, caches);
        if (root.equals(repository.workTree()) && commonDir.equals(repository.commonDir())) {
            confirmed.add(layout);
        }
        return repository;
    }

    @Override
    public boolean isLight() {
        return true;
    }
}
