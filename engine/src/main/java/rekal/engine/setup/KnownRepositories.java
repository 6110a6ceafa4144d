package rekal.engine.setup;

import static java.util.Objects.requireNonNull;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.capture.store.UserState;
import rekal.engine.checkpoint.Journal;

/** The list of a user's repositories, one folder on each line. Users may edit it. */
@API(status = INTERNAL)
public record KnownRepositories(Path home) {
    private Path file() {
        return new UserState(home).file("repositories");
    }

    public List<Path> list() {
        Environment user = new Environment(home, Map.of("HOME", home.toString()));
        return SafeFiles.read(file())
                .replace("\uFEFF", "")
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#") && !line.contains("\0"))
                .map(line -> Files.exists(user.resolve(line)) ? user.resolve(line) : user.resolve(line.strip()))
                .distinct()
                .toList();
    }

    public static void add(Repository repository) {
        set(repository, true);
    }

    public static void remove(Repository repository) {
        set(repository, false);
    }

    /** A home that cannot be written costs only {@code --all}, so that is logged and no more. */
    private static void set(Repository repository, boolean listed) {
        try {
            KnownRepositories known =
                    new KnownRepositories(repository.environment().home());
            Path folder = folderOf(repository);
            if (known.list().contains(folder) != listed) {
                known.rewrite(folder, listed);
            }
        } catch (RekalException failure) {
            new Journal(Store.of(repository))
                    .log("cannot update the list of repositories: " + RekalException.reason(failure));
        }
    }

    private void rewrite(Path folder, boolean listed) {
        try (FileMutex.Held _ = new UserState(home).lock()) {
            UserState.writePrivately(
                    file(),
                    Stream.concat(
                                    list().stream().filter(other -> !other.equals(folder)),
                                    listed ? Stream.of(folder) : Stream.empty())
                            .map(each -> each + "\n")
                            .collect(Collectors.joining()));
        }
    }

    /** The main work tree, since linked ones come and go. Where git keeps its folder elsewhere, that folder stands for it. */
    private static Path folderOf(Repository repository) {
        Path common = repository.commonDir();
        if (common.endsWith(".git")) {
            return requireNonNull(common.getParent());
        }
        return new Git(repository.environment().in(common))
                .run("config", "--local", "core.worktree").lines().stream()
                        .findFirst()
                        .map(tree -> common.resolve(tree).normalize())
                        .orElse(common);
    }
}
