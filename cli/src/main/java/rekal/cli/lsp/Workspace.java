package rekal.cli.lsp;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.Store;
import rekal.cli.client.Commands;

/** The folders that an editor has open, and the repositories in them. Safe for many threads. */
public final class Workspace {
    /** The JSON that a command printed, and its notes on what that may lack. */
    record Answer(Json json, List<String> notes) {}

    private final Environment environment;
    private final Commands commands;
    private final Set<Path> folders = ConcurrentHashMap.newKeySet();
    private final Set<Path> told = ConcurrentHashMap.newKeySet();

    /** By the root of each work tree. Commands read their stores; this process opens none. */
    private final Map<Path, Repository> repositories = new ConcurrentHashMap<>();

    public Workspace(Environment environment, Commands commands) {
        // An editor that git started has variables that would lead every folder to one repository.
        this.environment = environment.outsideGit();
        this.commands = commands;
    }

    /** Empty for anything but a local file. */
    static Optional<Path> pathOf(@Nullable String address) {
        try {
            return Optional.ofNullable(address)
                    .filter(text -> text.startsWith("file:"))
                    .map(text -> Path.of(URI.create(
                                    text.replace(" ", "%20").replace("[", "%5B").replace("]", "%5D"))
                            .getPath()));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    Set<Path> folders() {
        return folders;
    }

    Path home() {
        return environment.home();
    }

    ZoneId zone() {
        return environment.zone();
    }

    /** The root of the work tree around a place, if rekal is set up there. If not, {@code complaints} hears of it once for each open folder. */
    Optional<Path> rootOf(Path place, Consumer<String> complaints) {
        Optional<Path> root = Stream.iterate(place, Objects::nonNull, Path::getParent)
                .takeWhile(folder -> !folder.endsWith(".git"))
                .filter(folder -> Files.exists(folder.resolve(".git")))
                .findFirst();
        String problem = "it is not in a git repository.";
        try {
            if (root.isPresent() && Store.of(repositoryAt(root.get())).exists()) {
                return root;
            }
            problem = root.isPresent() ? "it is not set up there. Run 'rekal init' in that folder." : problem;
        } catch (RekalException failure) {
            problem = RekalException.reason(failure);
        }
        // Say nothing about a file outside the open folders, such as a library's, or about one of git's own.
        Optional<Path> folder = folders.isEmpty()
                ? root
                : folders.stream().filter(place::startsWith).max(Comparator.comparingInt(Path::getNameCount));
        if (folder.isPresent() && !place.toString().contains("/.git/") && told.add(folder.get())) {
            complaints.accept("rekal has nothing for " + root.orElse(folder.get()) + ": " + problem);
        }
        return Optional.empty();
    }

    Repository repositoryAt(Path root) {
        return repositories.computeIfAbsent(root, _ -> Repository.open(environment.in(root)));
    }

    /** Runs a command that prints JSON. If it fails, so does this, with its message. */
    Answer ask(Path folder, String input, String... arguments) {
        Commands.Outcome outcome = commands.run(environment.in(folder), List.of(arguments), input);
        Json answer = JsonText.parse(outcome.out());
        if (!answer.isObject()) {
            throw new RekalException(outcome.err().strip().replaceFirst("^rekal: ", ""));
        }
        List<String> notes = Stream.of(outcome.err().split("(?m)^rekal: "))
                .skip(1)
                .map(String::strip)
                .toList();
        // When 'why' or 'blame' finds nothing, its last note says so. An editor shows that by showing nothing.
        boolean foundNothing = outcome.exitCode() != 0 && !notes.isEmpty();
        return new Answer(answer, foundNothing ? notes.subList(0, notes.size() - 1) : notes);
    }

    /** A value that changes when HEAD moves in any worktree, as far as git's reflogs tell. */
    long headMoves(Path root) {
        return repositoryAt(root).gitDirs().stream()
                .mapToLong(folder -> folder.resolve("logs/HEAD").toFile().length())
                .sum();
    }
}
