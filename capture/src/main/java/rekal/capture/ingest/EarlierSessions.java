package rekal.capture.ingest;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Repository;
import rekal.capture.reader.EventSink;
import rekal.capture.session.Event;

/**
 * Judges the sessions that ran at a work tree's path before the repository came there. They are an earlier clone's, or another project's.
 *
 * <p>A path seldom changes hands, and many sessions leave no trace in git. So they are judged together: all are the repository's from the
 * first whose work is found in it, back to the last one before that which worked on files that it never had.
 */
final class EarlierSessions {
    /** Any two projects may share a name or two, such as README.md. */
    private static final int TELLING_PATHS = 3;

    private final Repository repository;
    private final Places places;
    private final Path root;
    private @Nullable Set<String> everCommitted;

    EarlierSessions(Repository repository, Places places, Path root) {
        this.repository = repository;
        this.places = places;
        this.root = root;
    }

    /** The moment up to which the path was another project's, if it was. */
    Optional<Instant> anothersUntil(List<Transcript> transcripts) {
        Instant arrival = places.arrivalAt(root);
        Optional<Boolean> sameProject = FirstCommits.wasHereBefore(repository, root, arrival);
        if (sameProject.orElse(false)) {
            return Optional.empty();
        }
        Optional<Instant> lastMisfit = Optional.empty();
        for (Transcript transcript : transcripts.stream()
                .sorted(Comparator.comparing(Transcript::created))
                .toList()) {
            Work work = new Work();
            transcript.skim(work);
            // A first commit may have been amended, so a session's own commit still counts against it.
            if (work.madeCommit() || (sameProject.isEmpty() && work.isFound())) {
                return lastMisfit;
            }
            if (work.editsUnknownFiles()) {
                lastMisfit = Optional.of(transcript.created());
            }
        }
        // With nothing to go by, a clone is taken to replace a clone. A linked worktree or a new project replaces
        // nothing.
        boolean mayBeSame = sameProject.isEmpty() && repository.isMainWorkTree(root) && existedBefore(arrival);
        return lastMisfit.isEmpty() && mayBeSame ? Optional.empty() : Optional.of(arrival);
    }

    private boolean existedBefore(Instant time) {
        return places.periods().stream()
                        .anyMatch(period -> !period.isOpen() && period.from().isBefore(time))
                || !repository
                        .git()
                        .run("rev-list", "--all", "--max-count=1", "--min-age=" + time.getEpochSecond())
                        .lines()
                        .isEmpty();
    }

    private boolean isKnown(String file) {
        if (Files.exists(root.resolve(file))) {
            return true;
        }
        if (everCommitted == null) {
            everCommitted = new HashSet<>(repository
                    .git()
                    .run("log", "--all", "--format=", "--name-only", "--no-renames", "--no-show-signature", "-z")
                    .fields());
        }
        return everCommitted.contains(file);
    }

    /** What one transcript did in the work tree. */
    private final class Work implements EventSink {
        private final Set<String> edited = new HashSet<>();
        private final List<String> commits = new ArrayList<>();
        private boolean linesStand;

        @Override
        public void accept(Event event) {
            if (event instanceof Event.ToolCall call
                    && call.use().edit()
                    && call.use().path() != null) {
                String path = call.use().path();
                if (places.workTreeOf(path).equals(Optional.of(root))) {
                    String file = places.relative(path, Instant.EPOCH);
                    edited.add(file);
                    linesStand = linesStand
                            || OtherPaths.hasMostOf(
                                    root.resolve(file).toFile(),
                                    call.use().written().text());
                }
            } else if (event instanceof Event.ToolResult result) {
                result.commits().stream()
                        .map(Event.Commit::hash)
                        .filter(Objects::nonNull)
                        .forEach(commits::add);
            }
        }

        boolean madeCommit() {
            return !repository.resolve(commits).isEmpty();
        }

        boolean isFound() {
            return linesStand || (known() >= TELLING_PATHS && !editsUnknownFiles());
        }

        boolean editsUnknownFiles() {
            return known() * 2 < edited.size();
        }

        private long known() {
            return edited.stream().filter(EarlierSessions.this::isKnown).count();
        }
    }
}
