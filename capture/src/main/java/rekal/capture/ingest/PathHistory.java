package rekal.capture.ingest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * When each path was a work tree of the repository. It is kept in these lines of the {@code places} file:
 *
 * <pre>
 * link ID PATH               a hook saw a new worktree
 * since ID FROM NOTED PATH   a period began at FROM, and was still going on at NOTED
 * until ID TIME              it ended
 * taken TIME PATH            before the repository came there, the path was another project's until TIME
 * guessed TIME PATH          at TIME that was concluded without proof
 * </pre>
 *
 * <p>Git runs no hook when a work tree is removed, moved or copied, so the times come from the file system. For a linked
 * worktree they are exact: the store has a hard link to its {@code .git} file, and deleting the other name sets that file's ctime.
 */
final class PathHistory {
    /** {@code until} is {@link Instant#MAX} while it goes on. */
    record Period(Path path, Instant from, Instant noted, Instant until) {
        boolean contains(Instant time) {
            return !time.isBefore(from) && !time.isAfter(until);
        }

        boolean isOpen() {
            return until.equals(Instant.MAX);
        }

        Period endedAt(Instant time) {
            return new Period(path, from, noted, time);
        }
    }

    private static final String BIRTH = "creationTime";
    private static final String MODIFIED = "lastModifiedTime";
    private static final String CHANGED = "unix:ctime";

    /** How far apart the file times that one system call sets may be. */
    private static final Duration TICK = Duration.ofMillis(10);

    private final Repository repository;
    private final Store store;
    private final Instant now = Instant.now();
    private final Map<String, Period> periods = new LinkedHashMap<>();
    private final Map<String, Path> links = new HashMap<>();
    private final Map<Path, Instant> takenUntil = new HashMap<>();
    private final Map<Path, Instant> guesses = new HashMap<>();
    private final List<String> added = new ArrayList<>();

    PathHistory(Repository repository, Collection<String> lines) {
        this.repository = repository;
        store = Store.of(repository);
        lines.forEach(this::parse);
    }

    private void parse(String line) {
        try {
            switch (line.split(" ", 2)[0]) {
                case "link" -> {
                    String[] words = line.split(" ", 3);
                    links.put(words[1], Path.of(words[2]));
                }
                case "since" -> {
                    String[] words = line.split(" ", 5);
                    periods.putIfAbsent(
                            words[1],
                            new Period(
                                    Path.of(words[4]), Instant.parse(words[2]), Instant.parse(words[3]), Instant.MAX));
                }
                case "until" -> {
                    String[] words = line.split(" ", 3);
                    periods.computeIfPresent(words[1], (_, period) -> period.endedAt(Instant.parse(words[2])));
                }
                case "taken", "guessed" -> {
                    String[] words = line.split(" ", 3);
                    (words[0].equals("taken") ? takenUntil : guesses).put(Path.of(words[2]), Instant.parse(words[1]));
                }
                default -> {}
            }
        } catch (IndexOutOfBoundsException | IllegalArgumentException | DateTimeParseException _) {
            // A line that a crash cut short. The next update tells of its path again.
        }
    }

    Collection<Period> periods() {
        return periods.values();
    }

    Instant takenUntil(Path path) {
        return takenUntil.getOrDefault(path, Instant.MIN);
    }

    Map<Path, Instant> guesses() {
        return guesses;
    }

    /** Returns the lines to append. */
    List<String> noteTaken(Path path, EarlierSessions.Taken taken) {
        takenUntil.put(path, taken.until());
        String line = "taken " + taken.until() + " " + path;
        return taken.certain() ? List.of(line) : List.of(line, "guessed " + now + " " + path);
    }

    /**
     * Ends and begins periods to match the file system. Returns the lines to append.
     *
     * @param seen every path that is known to have been a work tree
     */
    List<String> update(Collection<Path> seen) {
        links.forEach((id, path) -> {
            if (!periods.containsKey(id)) {
                time(store.workTreeLink(id), MODIFIED).ifPresent(made -> begin(id, path, made, made));
            }
        });
        List<Period> ended = new ArrayList<>();
        for (Map.Entry<String, Period> entry : List.copyOf(periods.entrySet())) {
            Period period = entry.getValue();
            if (period.isOpen()) {
                unlinkedAt(entry.getKey())
                        .or(() -> repository.hasWorkTree(period.path())
                                ? Optional.empty()
                                : Optional.of(departure(period)))
                        .ifPresent(time -> {
                            end(entry.getKey(), time);
                            ended.add(period);
                        });
            }
        }
        Map<Path, Boolean> isOpen = new HashMap<>();
        periods.values().forEach(period -> isOpen.merge(period.path(), period.isOpen(), Boolean::logicalOr));
        for (Path path : seen) {
            if (!isOpen.getOrDefault(path, false) && repository.hasWorkTree(path)) {
                link(begin(newId(), path, arrival(path, ended), now), path);
            } else if (!isOpen.containsKey(path)) {
                // It came and went unobserved, or before times were kept.
                Instant from = time(repository.commonDir(), BIRTH).orElse(Instant.EPOCH);
                end(begin(newId(), path, from, from), time(path, BIRTH).orElse(now));
            }
        }
        return added;
    }

    private static String newId() {
        return UUID.randomUUID().toString();
    }

    private String begin(String id, Path path, Instant from, Instant noted) {
        periods.put(id, new Period(path, from, noted, Instant.MAX));
        added.add("since " + id + " " + from + " " + noted + " " + path);
        return id;
    }

    private void end(String id, Instant time) {
        periods.computeIfPresent(id, (_, period) -> period.endedAt(time));
        added.add("until " + id + " " + time);
    }

    /** A worktree on another file system cannot be linked to. Its file in git's folder goes at least with {@code git worktree remove}. */
    private void link(String id, Path workTree) {
        if (!repository.isMainWorkTree(workTree) && !linkTo(id, workTree.resolve(".git"))) {
            linkTo(id, Repository.gitDirOf(workTree).resolve("commondir"));
        }
    }

    private boolean linkTo(String id, Path file) {
        try {
            Files.createDirectories(store.workTreeLinks());
            Files.createLink(store.workTreeLink(id), file);
            return true;
        } catch (IOException | UnsupportedOperationException _) {
            return false;
        }
    }

    /** When the worktree's {@code .git} was deleted, or this store was copied from the one that it belongs to. */
    private Optional<Instant> unlinkedAt(String id) {
        Path link = store.workTreeLink(id);
        try {
            int names = (Integer) Files.getAttribute(link, "unix:nlink");
            // A hook and a capture may each have made a link, and a worktree that was moved has one for each path.
            for (Path other : SafeFiles.list(store.workTreeLinks())) {
                names -= Files.isSameFile(link, other) ? 1 : 0;
            }
            return names == 0 ? time(link, CHANGED) : Optional.empty();
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** The first moment at which the repository had certainly left a path. */
    private Instant departure(Period period) {
        Path path = period.path();
        Optional<Instant> copied = time(repository.commonDir(), BIRTH).filter(period.noted()::isBefore);
        if (copied.isPresent() && Files.exists(path.resolve(".git"))) {
            // What is there is the original.
            return copied.get();
        }
        return Stream.of(
                        // Something else was made there, or moved there.
                        time(path, BIRTH),
                        time(path.resolve(".git"), BIRTH),
                        movedAt(path),
                        // Nothing is there, and the folder above has not changed since.
                        time(path.resolveSibling(""), MODIFIED).filter(_ -> Files.notExists(path)),
                        // This repository came to its new place, from another file system or by a rename.
                        copied,
                        renamedAt(period))
                .flatMap(Optional::stream)
                .filter(time -> time.isAfter(period.noted()))
                .min(Comparator.naturalOrder())
                .orElse(now);
    }

    /** When the main work tree got its new path, if its own folder was renamed and not one above it. */
    private Optional<Instant> renamedAt(Period left) {
        Path main = repository.commonDir().resolveSibling("");
        boolean isNewPath = repository.isMainWorkTree(main)
                && periods.values().stream()
                        .noneMatch(period -> period.isOpen() && period.path().equals(main));
        boolean sameFolders = Stream.of(main, left.path().resolveSibling(""))
                .allMatch(folder ->
                        time(folder, BIRTH).filter(left.noted()::isAfter).isPresent());
        return isNewPath && sameFolders ? movedAt(main) : Optional.empty();
    }

    /** No earlier than when a folder was renamed to this path. A rename sets the folder's ctime and its parent's mtime. */
    private static Optional<Instant> movedAt(Path folder) {
        return time(folder, CHANGED)
                .flatMap(changed -> time(folder.resolve(".."), MODIFIED)
                        .map(parent -> parent.isBefore(changed) ? parent : changed));
    }

    /**
     * Whether the last change to a folder was its renaming, which unlike a new entry leaves its mtime alone. Copying or unpacking it looks
     * the same, but gives it an mtime from before its birth.
     */
    private static boolean wasRenamed(Path folder) {
        Instant changed = time(folder, CHANGED).orElse(Instant.EPOCH).minus(TICK);
        Instant modified = time(folder, MODIFIED).orElse(Instant.MAX);
        return modified.isBefore(changed)
                && !modified.isBefore(time(folder, BIRTH).orElse(Instant.EPOCH))
                && time(folder.resolve(".."), MODIFIED)
                        .filter(changed::isBefore)
                        .isPresent();
    }

    /** When a work tree's {@code .git} was made. */
    static Instant gitMadeAt(Path root) {
        return time(root.resolve(".git"), BIRTH).orElse(Instant.EPOCH);
    }

    /**
     * When the repository came to a path. A folder in which {@code git init} was run counts from its own beginning, unless it was moved
     * there or has held another project since.
     */
    private Instant arrival(Path path, List<Period> ended) {
        boolean cloned = Git.linesOf(path.resolve(".git/logs/HEAD")).stream()
                .limit(1)
                .anyMatch(line -> line.contains("\tclone: "));
        Instant gitMade = gitMadeAt(path);
        Instant made = cloned ? gitMade : time(path, BIRTH).orElse(Instant.EPOCH);
        if (FirstCommits.hadAnotherAfter(repository, path, made)) {
            return movedAt(path).filter(gitMade::isBefore).orElse(gitMade);
        }
        boolean moved = ended.stream().anyMatch(left -> !left.path().equals(path) && made.isBefore(left.noted()))
                || (repository.isMainWorkTree(path) && wasRenamed(path));
        return moved ? movedAt(path).filter(made::isBefore).orElse(made) : made;
    }

    private static Optional<Instant> time(Path path, String attribute) {
        try {
            return Optional.of(((FileTime) Files.getAttribute(path, attribute, LinkOption.NOFOLLOW_LINKS)).toInstant());
        } catch (IOException _) {
            return Optional.empty();
        }
    }
}
