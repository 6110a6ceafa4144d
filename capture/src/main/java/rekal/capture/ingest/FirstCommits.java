package rekal.capture.ingest;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.UserState;

/**
 * Which project each path has held, by its first commit. It is kept in the user's state folder, since it must outlast the clone. A line
 * has a time in milliseconds at which the project was there, the commit and the path.
 */
final class FirstCommits {
    private static final String UNKNOWN = "unknown";

    private record Note(Instant time, String commit) {}

    private FirstCommits() {}

    private static Path file(Repository repository) {
        return new UserState(repository.environment().home()).file("first-commits");
    }

    /** Notes that the repository was at a path at some time. Returns false while it has no commit, so that it is asked again. */
    static boolean note(Repository repository, Path root, Instant time) {
        boolean hasCommit = repository.headCommit().isPresent();
        String first = hasCommit && !isShallow(repository) ? firstCommit(repository) : UNKNOWN;
        String line = time.toEpochMilli() + " " + first + " " + root + "\n";
        try (FileMutex.Held _ = new UserState(repository.environment().home()).lock()) {
            String known = SafeFiles.read(file(repository));
            if (!known.contains(line)) {
                UserState.writePrivately(file(repository), known + line);
            }
        } catch (RekalException _) {
            // The home cannot be written. A later clone at this path then goes by the sessions' work.
        }
        return hasCommit;
    }

    private static String firstCommit(Repository repository) {
        return repository.git().run("rev-list", "--first-parent", "--max-parents=0", "HEAD", "--").lines().stream()
                .findFirst()
                .orElse(UNKNOWN);
    }

    /** Whether the last project at a path before some time was this one. Empty if that is unknown. */
    static Optional<Boolean> wasHereBefore(Repository repository, Path root, Instant time) {
        return notes(repository, root)
                .filter(note -> note.time().isBefore(time))
                .reduce((_, later) -> later)
                .flatMap(note -> isOwn(repository, note));
    }

    /** Whether another project is known to have been at a path after some time. */
    static boolean hadAnotherAfter(Repository repository, Path root, Instant time) {
        return notes(repository, root)
                .filter(note -> note.time().isAfter(time))
                .anyMatch(note -> !isOwn(repository, note).orElse(true));
    }

    private static Stream<Note> notes(Repository repository, Path root) {
        return SafeFiles.read(file(repository))
                .lines()
                .map(line -> line.split(" ", 3))
                .filter(words -> words.length == 3 && words[2].equals(root.toString()) && words[0].matches("\\d{1,18}"))
                .map(words -> new Note(Instant.ofEpochMilli(Long.parseLong(words[0])), words[1]));
    }

    private static Optional<Boolean> isOwn(Repository repository, Note note) {
        return note.commit().equals(UNKNOWN) || isShallow(repository)
                ? Optional.empty()
                : Optional.of(!repository.resolve(List.of(note.commit())).isEmpty());
    }

    private static boolean isShallow(Repository repository) {
        return Files.exists(repository.commonDir().resolve("shallow"));
    }
}
