package rekal.capture.ingest;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.Environment;
import rekal.capture.git.Repository;
import rekal.capture.git.Settings;
import rekal.capture.reader.AgentReader;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * Every path that the repository and its worktrees have had, and every agent folder seen so far.
 *
 * <p>The store's {@code places} file has a line for each: a kind, a space and a path. It is only appended to, by the
 * hooks too.
 */
@API(status = INTERNAL)
public final class Places {
    /** Where a folder lies, seen from the repository. */
    enum Relation {
        INSIDE,
        /** Above a work tree, or in another repository nested in one: only its edits can tell. */
        NEAR,
        ELSEWHERE
    }

    private static final String WORK_TREE = "worktree";

    private final Environment environment;
    private final Set<Path> current = new HashSet<>();
    private final Set<Path> workTrees = new TreeSet<>();
    private final Map<String, Set<Path>> agentFolders = new HashMap<>();
    private final Map<Path, Path> realFolders = new ConcurrentHashMap<>();

    private final List<Path> ownWorkTreeFolders = new ArrayList<>();

    private Places(Environment environment) {
        this.environment = environment;
    }

    /** Every path that a worktree has had, also of those that are gone. */
    public static List<Path> workTreesSeen(Store store) {
        return SafeFiles.read(store.places())
                .lines()
                .filter(line -> line.startsWith(WORK_TREE + " "))
                .map(line -> Path.of(line.substring(WORK_TREE.length() + 1)))
                .toList();
    }

    /** Loads the places and remembers those that are new. */
    static Places update(
            Repository repository,
            List<? extends AgentReader> agents,
            Settings settings,
            List<Environment> callers,
            List<Path> committedIn) {
        Places places = new Places(repository.environment());
        agents.forEach(agent -> places.ownWorkTreeFolders.addAll(agent.ownWorkTreeFolders()));
        Store store = Store.of(repository);
        String known = SafeFiles.read(store.places());
        Set<String> lines = new LinkedHashSet<>(known.lines().toList());
        int knownCount = lines.size();
        places.current.addAll(repository.workTrees());
        Stream.concat(places.current.stream(), committedIn.stream()).forEach(root -> lines.add(WORK_TREE + " " + root));
        for (Environment caller : callers) {
            for (AgentReader agent : agents) {
                agent.folders(caller).forEach(folder -> lines.add(agent.source() + " " + folder));
            }
        }
        if (lines.size() > knownCount && store.isWritable()) {
            SafeFiles.append(
                    store.places(),
                    (known.isEmpty() || known.endsWith("\n") ? "" : "\n")
                            + String.join("\n", lines.stream().skip(knownCount).toList()) + "\n");
        }
        lines.stream()
                .map(line -> line.split(" ", 2))
                .filter(pair -> pair.length == 2 && pair[1].startsWith("/"))
                .forEach(pair -> places.add(pair[0], Path.of(pair[1].replace("\0", ""))));
        Environment root = places.environment.in(requireNonNullElse(repository.workTree(), repository.commonDir()));
        for (String setting : settings.paths()) {
            Path extra = root.resolve(setting);
            places.add(WORK_TREE, extra);
            places.current.addAll(List.of(extra, places.real(extra)));
        }
        return places;
    }

    private void add(String kind, Path path) {
        if (kind.equals(WORK_TREE)) {
            workTrees.addAll(List.of(path, real(path)));
        } else {
            agentFolders.computeIfAbsent(kind, _ -> new LinkedHashSet<>()).add(real(path));
        }
    }

    Set<Path> workTrees() {
        return workTrees;
    }

    Set<Path> foldersOf(AgentReader agent) {
        return agent.writesInWorkTree()
                ? workTrees.stream().map(this::real).collect(Collectors.toCollection(TreeSet::new))
                : agentFolders.getOrDefault(agent.source(), Set.of());
    }

    /** Where a folder lies, for a transcript created at the given time. */
    Relation relation(String folder, Instant created) {
        Path path = parse(folder);
        if (path == null) {
            return Relation.ELSEWHERE;
        }
        Path real = real(path);
        Path root = rootOf(real);
        if (root == null || wasTakenOver(root, created)) {
            return workTrees.stream().anyMatch(workTree -> workTree.startsWith(real) && !workTree.equals(real))
                    ? Relation.NEAR
                    : Relation.ELSEWHERE;
        }
        for (Path at = real; !at.equals(root) && at.getParent() != null; at = at.getParent()) {
            if (Files.exists(at.resolve(".git"))) {
                return Relation.NEAR;
            }
        }
        return Relation.INSIDE;
    }

    /** Whether a former path of the repository had become another's when the transcript began. */
    private boolean wasTakenOver(Path root, Instant created) {
        try {
            return !current.contains(root)
                    && Files.readAttributes(root.resolve(".git"), BasicFileAttributes.class)
                            .creationTime()
                            .toInstant()
                            .isBefore(created);
        } catch (IOException _) {
            return false;
        }
    }

    /** Without {@code ..} and {@code ~}; null if it is no absolute path. */
    @Nullable
    String absolute(String file) {
        Path path = parse(file);
        return path == null ? null : path.toString();
    }

    /** The work tree that holds a folder, if one does. */
    Optional<Path> workTreeOf(String folder) {
        return Optional.ofNullable(parse(folder)).map(this::real).map(this::rootOf);
    }

    /** A file's path within its own worktree, or as given when it lies in none. */
    String relative(String file) {
        Path path = parse(file);
        if (path == null) {
            return file;
        }
        if (rootOf(path) == null && path.getParent() != null) {
            path = real(path.getParent()).resolve(path.getFileName());
        }
        Path root = rootOf(path);
        if (root == null) {
            return file;
        }
        Path within = root.relativize(path);
        for (Path folder : ownWorkTreeFolders) {
            int depth = folder.getNameCount() + 1;
            if (within.startsWith(folder) && within.getNameCount() > depth) {
                within = within.subpath(depth, within.getNameCount());
            }
        }
        return path.equals(root) ? "." : within.toString();
    }

    private @Nullable Path rootOf(Path path) {
        Path at = path;
        while (at != null && !workTrees.contains(at)) {
            at = at.getParent();
        }
        return at;
    }

    private @Nullable Path parse(String text) {
        try {
            return text.startsWith("/") || text.startsWith("~/") ? environment.resolve(text) : null;
        } catch (InvalidPathException _) {
            return null;
        }
    }

    /** Resolves the links in as much of a path as still exists. */
    private Path real(Path path) {
        Path known = realFolders.get(path);
        if (known == null) {
            try {
                known = path.toRealPath();
            } catch (IOException _) {
                known = path.getParent() == null ? path : real(path.getParent()).resolve(path.getFileName());
            }
            realFolders.put(path, known);
        }
        return known;
    }
}
