package rekal.engine.setup;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
public record KnownRepositories(Path home) {
    private Path file() {
        return new UserState(home).file("repositories");
    }

    public List<Path> list() {
        return rows().stream().flatMap(row -> folderIn(row).stream()).distinct().toList();
    }

    private List<String> rows() {
        return SafeFiles.read(file()).replace("\uFEFF", "").lines().toList();
    }

    /** Empty for a comment. */
    private Optional<Path> folderIn(String row) {
        if (row.isBlank() || row.strip().startsWith("#") || row.contains("\0")) {
            return Optional.empty();
        }
        Environment user = new Environment(home, Map.of("HOME", home.toString()));
        String typed = row.strip().replaceFirst("^([\"'])(.*)\\1$", "$2").replaceFirst("^\\$HOME/", "~/");
        return Optional.of(user.resolve(Files.exists(user.resolve(row)) ? row : typed));
    }

    public static void add(Repository repository) {
        set(repository, true);
    }

    public static void remove(Repository repository) {
        set(repository, false);
    }

    /** Takes a folder off the list, unless another repository has taken its place. */
    public void removeGone(Path folder) {
        if (list().contains(folder) && !holdsRepository(folder)) {
            rewrite(folder::equals, Optional.empty());
        }
    }

    private static boolean holdsRepository(Path folder) {
        return Files.exists(folder.resolve(".git")) || Store.in(folder).exists();
    }

    /** Where the repository was before it moved is taken out. A home that cannot be written costs only {@code --all}, so that is logged and no more. */
    private static void set(Repository repository, boolean listed) {
        try {
            KnownRepositories known =
                    new KnownRepositories(repository.environment().home());
            Path folder = folderOf(repository);
            List<String> places =
                    SafeFiles.read(Store.of(repository).places()).lines().toList();
            Predicate<Path> outdated = other ->
                    other.equals(folder) ? !listed : places.contains("worktree " + other) && !Files.exists(other);
            List<Path> folders = known.list();
            if (folders.contains(folder) != listed || folders.stream().anyMatch(outdated)) {
                known.rewrite(outdated, listed ? Optional.of(folder) : Optional.empty());
            }
        } catch (RekalException failure) {
            new Journal(Store.of(repository))
                    .log("cannot update the list of repositories: " + RekalException.reason(failure));
        }
    }

    /** The other rows stay as they were typed. */
    private void rewrite(Predicate<Path> outdated, Optional<Path> wanted) {
        try (FileMutex.Held _ = new UserState(home).lock()) {
            UserState.writePrivately(
                    file(),
                    Stream.concat(
                                    rows().stream()
                                            .filter(row -> folderIn(row)
                                                    .filter(outdated)
                                                    .isEmpty()),
                                    wanted.filter(folder -> !list().contains(folder)).map(Path::toString).stream())
                            .map(row -> row + "\n")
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
