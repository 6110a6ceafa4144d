package rekal.capture.ingest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.Environment;
import rekal.capture.git.Repository;
import rekal.capture.git.Settings;
import rekal.capture.reader.AgentReader;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * Every path that the repository and its worktrees have had, when they had it, and every agent folder seen so far.
 *
 * <p>The store's {@code places} file has a line for each: a kind, a space and a path. It is only appended to, by the
 * hooks too. {@link PathHistory} has the lines with the times. {@code noted PATH} says that
 * {@link FirstCommits} knows of it.
 */
public final class Places {
    /** Where a folder lies, seen from the repository. */
    enum Relation {
        INSIDE,
        /** At a work tree's path, before the repository came there. */
        EARLIER,
        /** Above a work tree, or in another repository nested in one: only its edits can tell. */
        NEAR,
        ELSEWHERE
    }

    private static final String WORK_TREE = "worktree";

    private final Repository repository;
    private final Environment environment;
    private final PathHistory history;
    private final Map<Path, List<PathHistory.Period>> workTrees = new TreeMap<>();
    private final Map<String, Set<Path>> agentFolders = new HashMap<>();
    private final Map<Path, Path> realFolders = new ConcurrentHashMap<>();

    private final List<Path> ownWorkTreeFolders = new ArrayList<>();

    private Places(Repository repository, PathHistory history) {
        this.repository = repository;
        this.history = history;
        environment = repository.environment();
    }

    /** Every path that a worktree has had, also of those that are gone. */
    public static List<Path> workTreesSeen(Store store) {
        return workTreesIn(SafeFiles.read(store.places()).lines());
    }

    private static List<Path> workTreesIn(Stream<String> lines) {
        return lines.filter(line -> line.startsWith(WORK_TREE + " /"))
                .map(line -> Path.of(line.substring(WORK_TREE.length() + 1).replace("\0", "")))
                .toList();
    }

    /** Loads the places and remembers those that are new. */
    static Places update(
            Repository repository,
            List<? extends AgentReader> agents,
            Settings settings,
            List<Environment> callers,
            List<Path> committedIn) {
        Set<String> lines = new LinkedHashSet<>(
                SafeFiles.read(Store.of(repository).places()).lines().toList());
        int knownCount = lines.size();
        Stream.concat(repository.workTrees().stream(), committedIn.stream())
                .forEach(root -> lines.add(WORK_TREE + " " + root));
        PathHistory history = new PathHistory(repository, lines);
        lines.addAll(history.update(workTreesIn(lines.stream())));
        Places places = new Places(repository, history);
        agents.forEach(agent -> places.ownWorkTreeFolders.addAll(agent.ownWorkTreeFolders()));
        for (PathHistory.Period period : history.periods()) {
            places.add(period);
            String noted = "noted " + period.path();
            if (period.isOpen()
                    && !lines.contains(noted)
                    && repository.isMainWorkTree(period.path())
                    && FirstCommits.note(repository, period.path(), period.noted())) {
                lines.add(noted);
            }
        }
        for (Environment caller : callers) {
            for (AgentReader agent : agents) {
                agent.folders(caller).forEach(folder -> lines.add(agent.source() + " " + folder));
            }
        }
        places.append(lines.stream().skip(knownCount).toList());
        lines.stream()
                .map(line -> line.replace("\0", "").split(" ", 2))
                .filter(pair -> pair.length == 2 && pair[1].startsWith("/"))
                .forEach(pair -> places.agentFolders
                        .computeIfAbsent(pair[0], _ -> new LinkedHashSet<>())
                        .add(Path.of(pair[1])));
        Environment root = places.environment.in(repository.root());
        for (String setting : settings.paths()) {
            places.add(new PathHistory.Period(root.resolve(setting), Instant.MIN, Instant.MIN, Instant.MAX));
        }
        return places;
    }

    private void append(List<String> lines) {
        Store store = Store.of(repository);
        if (!lines.isEmpty() && store.isWritable()) {
            String known = SafeFiles.read(store.places());
            SafeFiles.append(
                    store.places(),
                    (known.isEmpty() || known.endsWith("\n") ? "" : "\n") + String.join("\n", lines) + "\n");
        }
    }

    /** A former path may since have become a link to another project, so that is not followed. */
    private void add(PathHistory.Period period) {
        Path path = period.path();
        Path real = period.isOpen() || path.getParent() == null
                ? real(path)
                : real(path.getParent()).resolve(path.getFileName());
        for (Path root : new HashSet<>(List.of(path, real))) {
            workTrees
                    .computeIfAbsent(root, _ -> new ArrayList<>())
                    .add(new PathHistory.Period(root, period.from(), period.noted(), period.until()));
        }
    }

    /** Remembers that another project had a work tree's path until some time. */
    void noteTaken(Path root, EarlierSessions.Taken taken) {
        append(history.noteTaken(root, taken));
    }

    /** The paths whose earlier sessions were left out without proof after some time, and that {@code rekal.paths} does not name. */
    Stream<Path> guessedAfter(Instant time) {
        return workTrees().stream()
                .filter(root ->
                        history.guesses().getOrDefault(root, Instant.MIN).isAfter(time))
                .filter(root -> arrivalAt(root).isAfter(Instant.MIN));
    }

    Set<Path> workTrees() {
        return workTrees.keySet();
    }

    List<PathHistory.Period> periods() {
        return workTrees.values().stream().flatMap(List::stream).toList();
    }

    private Stream<PathHistory.Period> periodsAt(Path root) {
        return workTrees.getOrDefault(root, List.of()).stream();
    }

    /** When the repository first came to a path. */
    Instant arrivalAt(Path root) {
        return periodsAt(root)
                .map(PathHistory.Period::from)
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
    }

    Set<Path> foldersOf(AgentReader agent) {
        Stream<Path> folders = agent.writesInWorkTree()
                ? periods().stream().filter(PathHistory.Period::isOpen).map(PathHistory.Period::path)
                : agentFolders.getOrDefault(agent.source(), Set.of()).stream();
        return folders.map(this::real).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /**
     * Where a folder lay when a transcript named it. A time from before the repository was there says little, since a transcript can
     * open with older records. The file's own time counts then.
     *
     * @param recorded the time that the transcript gives
     * @param created when its file was made
     */
    Relation relation(String folder, @Nullable Instant recorded, Instant created) {
        return relation(folder, root -> {
            Instant arrival = arrivalAt(root);
            Instant time = recorded == null || recorded.isBefore(arrival) ? created : recorded;
            if (wasHeld(root, time)) {
                return Relation.INSIDE;
            }
            return time.isBefore(arrival) && time.isAfter(history.takenUntil(root))
                    ? Relation.EARLIER
                    : Relation.ELSEWHERE;
        });
    }

    /** Where a folder lay at some time, for a session that is known to be the repository's. */
    Relation relation(String folder, Instant time) {
        return relation(folder, root -> wasAnothers(root, time) ? Relation.ELSEWHERE : Relation.INSIDE);
    }

    private Relation relation(String folder, Function<Path, Relation> ofRoot) {
        Path path = parse(folder);
        if (path == null) {
            return Relation.ELSEWHERE;
        }
        Path real = real(path);
        Path root = rootOf(real, candidate -> ofRoot.apply(candidate) != Relation.ELSEWHERE);
        if (root == null) {
            return workTrees().stream().anyMatch(workTree -> workTree.startsWith(real) && !workTree.equals(real))
                    ? Relation.NEAR
                    : Relation.ELSEWHERE;
        }
        for (Path at = real; !at.equals(root) && at.getParent() != null; at = at.getParent()) {
            if (Files.exists(at.resolve(".git"))) {
                return Relation.NEAR;
            }
        }
        return ofRoot.apply(root);
    }

    private boolean wasHeld(Path root, Instant time) {
        return periodsAt(root).anyMatch(period -> period.contains(time));
    }

    /** While nothing is at a former path, a session that outlasted the move may still name the repository's files by it. */
    private boolean wasAnothers(Path root, Instant time) {
        return time.isAfter(arrivalAt(root)) && !wasHeld(root, time) && Files.exists(root);
    }

    /** Whether something else is now at a path that the repository has left. */
    boolean hasSuccessor() {
        return workTrees().stream().anyMatch(root -> wasAnothers(root, Instant.now()));
    }

    /** The last period in which a folder was the repository's, if it had become another's by some time. */
    Optional<PathHistory.Period> endedBefore(String folder, Instant time) {
        return workTreeOf(folder)
                .filter(_ -> relation(folder, time) != Relation.INSIDE)
                .filter(root -> wasAnothers(root, time))
                .flatMap(root -> periodsAt(root)
                        .filter(period -> period.until().isBefore(time))
                        .max(Comparator.comparing(PathHistory.Period::until)));
    }

    /** Without {@code ..} and {@code ~}; null if it is no absolute path. */
    @Nullable
    String absolute(String file) {
        Path path = parse(file);
        return path == null ? null : path.toString();
    }

    /** The work tree that holds a folder, if one does. */
    Optional<Path> workTreeOf(String folder) {
        return Optional.ofNullable(parse(folder)).map(path -> rootOf(real(path), _ -> true));
    }

    /** A file's path within its own worktree, or as given when it lay in none at that time. */
    String relative(String file, Instant time) {
        Path path = parse(file);
        if (path == null) {
            return file;
        }
        Predicate<Path> ours = root -> !wasAnothers(root, time);
        if (rootOf(path, ours) == null && path.getParent() != null) {
            path = real(path.getParent()).resolve(path.getFileName());
        }
        Path root = rootOf(path, ours);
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

    private @Nullable Path rootOf(Path path, Predicate<Path> counts) {
        Path at = path;
        while (at != null && !(workTrees.containsKey(at) && counts.test(at))) {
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
