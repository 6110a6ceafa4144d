package rekal.engine.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.agents.Agents;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.git.CommitPoint;
import rekal.capture.git.Repository;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * The commits that await a capture, one file each. A hook writes {@code name=value} lines and then {@code end}; the file's
 * time is the commit's. An entry is removed only after its transaction commits.
 *
 * <p>A hook only knows that HEAD has moved. Its entry is a <em>move</em> until {@link UnreportedCommits} confirms or drops it.
 */
public record CommitQueue(Store store) {
    /** A commit, and the variables of the one who made it. */
    record Entry(Path file, CommitPoint commit, String workTree, Map<String, String> variables) {}

    private static final int MAX_ATTEMPTS = 3;
    private static final String FAILED_ONCE = ".failed";
    private static final String MOVED = ".moved";
    /** An entry with no end is still being written, until it is this old. */
    private static final Duration WRITING = Duration.ofSeconds(10);

    /** The variables that an entry records. */
    public static List<String> variables() {
        return Stream.concat(Stream.of("HOME"), Agents.ALL.stream().flatMap(agent -> agent.variables().stream()))
                .distinct()
                .toList();
    }

    public int size() {
        return files(store.queue()).size();
    }

    /** The commits that have an entry other than a move, also among those set aside. */
    Set<String> commits() {
        return Stream.concat(confirmed().stream(), files(aside()).stream())
                .map(CommitQueue::commitOf)
                .collect(Collectors.toCollection(HashSet::new));
    }

    static String commitOf(Path entry) {
        return entry.getFileName().toString().split("\\.", 2)[0];
    }

    private List<Path> confirmed() {
        return files(store.queue()).stream().filter(file -> !isMove(file)).toList();
    }

    private static boolean isMove(Path file) {
        return file.toString().endsWith(MOVED);
    }

    /** Oldest first. */
    List<Path> moves() {
        return files(store.queue()).stream()
                .filter(CommitQueue::isMove)
                .sorted(Comparator.comparingLong(file -> file.toFile().lastModified()))
                .toList();
    }

    /** Makes a move an entry like any other, with its time. */
    void confirm(Path move) {
        String name = move.toString();
        try {
            Files.move(
                    move, Path.of(name.substring(0, name.length() - MOVED.length())), StandardCopyOption.ATOMIC_MOVE);
        } catch (NoSuchFileException _) {
            // Another process has looked at the same time.
        } catch (IOException cause) {
            throw RekalException.cannot("update the queue", cause);
        }
    }

    /** Writes an entry as a hook would have. */
    void add(String commit, String ref, Path workTree, Instant time, Environment committer) {
        Path aside = store.unfinishedQueueEntry();
        SafeFiles.replaceCache(
                aside,
                "commit=" + commit + "\nref=" + ref + "\nworktree=" + workTree + "\n"
                        + variables().stream()
                                .map(name ->
                                        name + "=" + committer.variable(name).orElse("") + "\n")
                                .collect(Collectors.joining())
                        + "end\n");
        try {
            Files.setLastModifiedTime(aside, FileTime.from(time));
            Files.move(
                    aside,
                    Files.createDirectories(store.queue()).resolve(commit + ".noticed"),
                    StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException cause) {
            throw RekalException.cannot("update the queue", cause);
        }
    }

    /** How many whole entries were given up on, because their capture kept failing. */
    public long givenUp() {
        return files(aside()).stream().filter(file -> parse(file).isPresent()).count();
    }

    /** How many entries were given up on. */
    public int setAside() {
        return files(aside()).size();
    }

    public Path aside() {
        return store.failedQueue();
    }

    private List<Path> files(Path folder) {
        return SafeFiles.list(folder).stream()
                .filter(file -> !file.equals(aside()))
                .toList();
    }

    /** The whole entries, oldest first. Call it with the store locked; it sets damaged ones aside. */
    List<Entry> take(boolean alsoSetAside) {
        List<Entry> entries = new ArrayList<>();
        for (Path file : confirmed()) {
            parse(file).ifPresentOrElse(entries::add, () -> {
                if (file.toFile().length() > 0
                        || file.toFile().lastModified() < System.currentTimeMillis() - WRITING.toMillis()) {
                    // One that was finished in the meantime is simply tried next time.
                    parse(file).ifPresentOrElse(entries::add, () -> move(file, aside().resolve(file.getFileName())));
                }
            });
        }
        for (Path file : alsoSetAside ? files(aside()) : List.<Path>of()) {
            parse(file).ifPresent(entries::add);
        }
        entries.sort(Comparator.comparing(entry -> entry.commit().time()));
        return entries;
    }

    /** Leaves word of the caller, for a capture at no commit. A later request takes the place of an earlier. */
    public void askForCapture(Repository caller) {
        SafeFiles.replaceCache(
                store.captureRequest(),
                JsonText.write(new CaptureRequest(
                        caller.root().toString(),
                        variables().stream()
                                .collect(Collectors.toMap(
                                        name -> name,
                                        name -> caller.environment()
                                                .variable(name)
                                                .orElse(""))))));
    }

    private record CaptureRequest(String folder, Map<String, String> variables) {}

    public boolean isCaptureWanted() {
        return Files.exists(store.captureRequest());
    }

    /** Takes the request, and returns the environment of whoever left it. */
    public Environment takeCaptureRequest(Environment own) {
        Json request = JsonText.parse(SafeFiles.read(store.captureRequest()));
        SafeFiles.delete(store.captureRequest());
        Path folder = Path.of(request.text("folder"));
        return (folder.isAbsolute() && Files.isDirectory(folder) ? own.in(folder) : own)
                .with(variables().stream()
                        .filter(name -> !request.get("variables").text(name).isEmpty())
                        .collect(Collectors.toMap(
                                name -> name, name -> request.get("variables").text(name))));
    }

    private static Optional<Entry> parse(Path file) {
        try {
            List<String> lines =
                    new String(Files.readAllBytes(file), UTF_8).lines().toList();
            Map<String, String> fields = new HashMap<>();
            lines.stream()
                    .map(line -> line.split("=", 2))
                    .filter(pair -> pair.length == 2)
                    .forEach(pair -> fields.put(pair[0], pair[1]));
            String commit = fields.getOrDefault("commit", "");
            if (!lines.contains("end")
                    || !commit.matches("[0-9a-f]{40,64}")
                    || lines.stream().anyMatch(line -> line.contains("\0"))) {
                return Optional.empty();
            }
            CommitPoint point = new CommitPoint(
                    commit,
                    Repository.branchOf(fields.getOrDefault("ref", "")),
                    Files.getLastModifiedTime(file).toInstant());
            String workTree = fields.getOrDefault("worktree", "");
            fields.keySet().retainAll(variables());
            return Optional.of(new Entry(file, point, workTree, fields));
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    void remove(List<Entry> entries) {
        entries.forEach(entry -> SafeFiles.delete(entry.file()));
    }

    /** Counts a failure in each entry's name, which keeps the file's time. */
    void failed(List<Entry> entries) {
        for (Entry entry : entries) {
            String name = entry.file().getFileName().toString();
            if (!entry.file().startsWith(aside()) && Files.exists(entry.file())) {
                move(
                        entry.file(),
                        name.endsWith(FAILED_ONCE.repeat(MAX_ATTEMPTS - 1))
                                ? aside().resolve(name)
                                : entry.file().resolveSibling(name + FAILED_ONCE));
            }
        }
    }

    private static void move(Path file, Path target) {
        try {
            Files.createDirectories(target.getParent());
            Files.move(file, target, StandardCopyOption.REPLACE_EXISTING);
        } catch (IOException cause) {
            throw RekalException.cannot("update the queue", cause);
        }
    }
}
