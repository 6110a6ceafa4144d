package rekal.engine.share;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.agents.Agents;
import rekal.capture.Environment;
import rekal.capture.git.Repository;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.session.ShellWords;

/** Tells whether a stored tool call worked in this repository or somewhere else. */
final class CallLocator {
    /** Where a call worked. */
    enum Place {
        HERE,
        ELSEWHERE,
        /** It names no place, or only a scratch file or one of the agent's own. */
        NOWHERE
    }

    private static final List<Path> TEMPORARY = Stream.of(
                    "/tmp", "/private/tmp", "/var/tmp", "/var/folders", "/private/var/folders")
            .map(Path::of)
            .toList();
    private static final List<Path> DEVICES =
            Stream.of("/dev", "/proc", "/sys").map(Path::of).toList();

    private static final Set<String> OF_ALL_PROGRAMS = Set.of(".config", ".cache", ".local");

    private final Environment environment;
    private final List<Path> workTrees;
    private final List<Path> agentsFolders;
    private final Map<String, Place> known = new HashMap<>();
    private final Repository repository;
    private @Nullable NavigableSet<String> tracked;

    CallLocator(Repository repository) {
        this.repository = repository;
        environment = repository.environment().in(repository.root());
        workTrees = Stream.of(
                        Stream.of(repository.root()),
                        repository.workTrees().stream(),
                        repository.settings().paths().stream().map(environment::resolve))
                .flatMap(roots -> roots)
                .toList();
        // An agent's own folder in the home also has its plans and notes. A repository's settings may name any folder,
        // so they do not count.
        Environment atHome = environment.in(environment.home());
        agentsFolders = Agents.ALL.stream()
                .flatMap(agent -> agent.folders(atHome).stream())
                .map(folder -> folder.resolveSibling(""))
                .filter(folder -> String.valueOf(folder.getFileName()).startsWith("."))
                .filter(folder -> !OF_ALL_PROGRAMS.contains(String.valueOf(folder.getFileName())))
                .toList();
    }

    /** A command has a path only if it ran outside the repository. */
    Place of(LedgerRow call) {
        String path = call.path();
        String command = call.command();
        Place named = path.isEmpty() ? Place.NOWHERE : placeOf(path);
        if (command.isEmpty() || named == Place.ELSEWHERE) {
            return named;
        }
        if (isCommit(call)) {
            return path.isEmpty() ? Place.HERE : named;
        }
        return ShellWords.paths(command).stream().anyMatch(this::namesSomethingElsewhere) ? Place.ELSEWHERE : named;
    }

    /** Whether a stored path is that of a file which git tracks, or of a folder with one. */
    boolean isTracked(String path) {
        if (path.isEmpty()) {
            return false;
        }
        if (tracked == null) {
            tracked = new TreeSet<>(
                    repository.in(repository.root()).git().run("ls-files", "-z").fields());
        }
        String below = tracked.ceiling(path + "/");
        return path.equals(".") || tracked.contains(path) || (below != null && below.startsWith(path + "/"));
    }

    static boolean isCommit(LedgerRow call) {
        return call.command().contains("git commit");
    }

    /** Much else in a command has slashes, such as a web route. What it names may be gone by now, so only its start must be there. */
    private boolean namesSomethingElsewhere(String word) {
        String fixed = word.replaceFirst("[^/]*[*?].*", "");
        if (fixed.startsWith("../")) {
            // The command may have run in a subfolder, from where this leads back into the work tree.
            String inside = fixed.replaceFirst("^(?:\\.\\./)+", "");
            return resolve(inside).filter(Files::exists).isEmpty() && placeOf(fixed) == Place.ELSEWHERE;
        }
        return (fixed.startsWith("/") || fixed.startsWith("~/"))
                && resolve(fixed)
                        .filter(path -> path.getNameCount() > 1
                                && Files.exists(path.getRoot().resolve(path.getName(0))))
                        .filter(path -> !(Files.isRegularFile(path) && Files.isExecutable(path))
                                && placeOf(path) == Place.ELSEWHERE)
                        .isPresent();
    }

    private Place placeOf(String path) {
        return known.computeIfAbsent(path, _ -> resolve(path).map(this::placeOf).orElse(Place.ELSEWHERE));
    }

    private Optional<Path> resolve(String path) {
        try {
            return Optional.of(environment.resolve(path));
        } catch (InvalidPathException _) {
            return Optional.empty();
        }
    }

    private Place placeOf(Path path) {
        boolean inAnotherRepository = false;
        for (Path at = path; at != null; at = at.getParent()) {
            if (workTrees.contains(at)) {
                return inAnotherRepository || leadsOut(path) ? Place.ELSEWHERE : Place.HERE;
            }
            inAnotherRepository |= Files.exists(at.resolve(".git"));
        }
        boolean neutral =
                Stream.concat(agentsFolders.stream(), DEVICES.stream()).anyMatch(path::startsWith)
                        || (!inAnotherRepository && (isScratch(path) || isAnAgentsInAnotherHome(path)));
        return neutral ? Place.NOWHERE : Place.ELSEWHERE;
    }

    /** Whether a link takes a path of the work tree out of it. */
    private boolean leadsOut(Path path) {
        for (Path at = path; !workTrees.contains(at); at = requireNonNull(at.getParent())) {
            try {
                if (Files.isSymbolicLink(at)) {
                    return workTrees.stream().noneMatch(at.toRealPath()::startsWith);
                }
            } catch (IOException _) {
                // Its target is gone, so nobody can tell.
                return true;
            }
        }
        return false;
    }

    /** As when the agent ran in a container. */
    private boolean isAnAgentsInAnotherHome(Path path) {
        return agentsFolders.stream().anyMatch(folder -> path.toString().contains("/" + folder.getFileName() + "/"));
    }

    /** Where the repository itself is in a temporary folder, its neighbours there are projects like it. */
    private boolean isScratch(Path path) {
        return TEMPORARY.stream()
                .anyMatch(temporary -> path.startsWith(temporary)
                        && (!environment.folder().startsWith(temporary)
                                || (temporary.equals(path.getParent()) && !Files.isDirectory(path))));
    }
}
