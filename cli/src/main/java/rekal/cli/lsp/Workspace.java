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
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.cli.client.Commands;
import rekal.engine.core.Engine;

/** The folders that an editor has open, and the repositories in them. Safe for many threads. */
public final class Workspace {
    private final Environment environment;
    private final Function<Environment, Engine> engines;
    private final Commands commands;
    private final Set<Path> folders = ConcurrentHashMap.newKeySet();
    private final Set<Path> told = ConcurrentHashMap.newKeySet();

    /** By the root of each work tree. None of them is ever asked to open its index or its ledger. */
    private final Map<Path, Engine> repositories = new ConcurrentHashMap<>();

    public Workspace(Environment environment, Function<Environment, Engine> engines, Commands commands) {
        // An editor that git started has variables that would lead every folder to one repository.
        this.environment = environment.outsideGit();
        this.engines = engines;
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
            if (root.isPresent() && repositoryAt(root.get()).store().exists()) {
                return root;
            }
            problem = root.isPresent() ? "it is not set up there. Run 'rekal init' in that folder." : problem;
        } catch (RekalException failure) {
            problem = RekalException.reason(failure);
        }
        // A library's file that the user only looks into is no news, and nor is one of git's own.
        Optional<Path> folder = folders.isEmpty()
                ? root
                : folders.stream().filter(place::startsWith).max(Comparator.comparingInt(Path::getNameCount));
        if (folder.isPresent() && !place.toString().contains("/.git/") && told.add(folder.get())) {
            complaints.accept("rekal has nothing for " + root.orElse(folder.get()) + ": " + problem);
        }
        return Optional.empty();
    }

    Engine repositoryAt(Path root) {
        return repositories.computeIfAbsent(root, _ -> engines.apply(environment.in(root)));
    }

    /** The JSON that a command prints. If it fails, so does this, with its message. */
    Json ask(Path folder, String input, String... arguments) {
        Commands.Outcome outcome = commands.run(environment.in(folder), List.of(arguments), input);
        Json answer = JsonText.parse(outcome.out());
        if (!answer.isObject()) {
            throw new RekalException(outcome.err().strip().replaceFirst("^rekal: ", ""));
        }
        return answer;
    }

    void close() {
        repositories.values().forEach(Engine::close);
    }
}
