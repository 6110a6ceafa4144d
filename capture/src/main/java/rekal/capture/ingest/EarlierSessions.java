package rekal.capture.ingest;

import java.io.File;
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
 * first whose work is found in it. Those before it are too, unless their edits show another project.
 */
final class EarlierSessions {
    /** The path was another project's up to some moment. That is certain only if its first commit is known. */
    record Taken(Instant until, boolean certain) {}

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

    /** Empty if all are the repository's. */
    Optional<Taken> judge(List<Transcript> transcripts) {
        Instant arrival = places.arrivalAt(root);
        Optional<Boolean> sameProject = FirstCommits.wasHereBefore(repository, root, arrival);
        if (sameProject.orElse(false)) {
            return Optional.empty();
        }
        boolean hadAnother = sameProject.isPresent();
        Instant gitMade = PathHistory.gitMadeAt(root);
        // A fresh clone usually replaces a clone of the same project, but a folder that was moved there can replace
        // any.
        int needed = gitMade.isBefore(arrival) ? 1 : TELLING_PATHS;
        List<Work> before = new ArrayList<>();
        for (Transcript transcript : transcripts.stream()
                .sorted(Comparator.comparing(Transcript::created))
                .toList()) {
            Work work = new Work(transcript);
            transcript.skim(work);
            boolean madeCommit = work.madeCommit();
            // The first commit may differ only because it was amended, so an earlier session's commit that is found
            // here wins.
            if (hadAnother ? madeCommit && work.started.isBefore(gitMade) : madeCommit || work.isFound()) {
                return lastMisfit(before, needed).map(time -> new Taken(time, false));
            }
            // The time of a move is only the latest possible, and a history may have been started anew.
            if (madeCommit || work.wroteThisFile) {
                return before.isEmpty() ? Optional.empty() : Optional.of(new Taken(before.getLast().started, false));
            }
            before.add(work);
        }
        // A linked worktree or a new project is not a fresh clone, so earlier sessions there are not assumed to be its
        // own.
        boolean mayBeSame = !hadAnother && repository.isMainWorkTree(root) && existedBefore(arrival);
        return mayBeSame && lastMisfit(before, needed).isEmpty()
                ? Optional.empty()
                : Optional.of(new Taken(arrival, hadAnother));
    }

    /** When the last session that worked on unknown files began, if together they edit enough of those and hardly any others. */
    private Optional<Instant> lastMisfit(List<Work> sessions, int needed) {
        Set<String> edited = new HashSet<>();
        sessions.forEach(work -> edited.addAll(work.edited));
        long known = edited.stream().filter(this::isKnown).count();
        return edited.size() - known < Math.max(needed, known * TELLING_PATHS)
                ? Optional.empty()
                : sessions.stream()
                        .filter(Work::editsUnknownFiles)
                        .map(work -> work.started)
                        .max(Comparator.naturalOrder());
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
        private final Instant started;
        private final Instant ended;
        private boolean linesStand;

        /** Its lines stand in a file that was last written while it ran. Projects from one template share lines, but not that. */
        private boolean wroteThisFile;

        Work(Transcript transcript) {
            started = transcript.created();
            ended = transcript.modified();
        }

        @Override
        public void accept(Event event) {
            if (event instanceof Event.ToolCall call
                    && call.use().edit()
                    && call.use().path() != null) {
                String path = call.use().path();
                if (places.workTreeOf(path).equals(Optional.of(root))) {
                    String file = places.relative(path, Instant.EPOCH);
                    edited.add(file);
                    compare(root.resolve(file).toFile(), call.use().written().text());
                }
            } else if (event instanceof Event.ToolResult result) {
                result.commits().stream()
                        .map(Event.Commit::hash)
                        .filter(Objects::nonNull)
                        .forEach(commits::add);
            }
        }

        private void compare(File file, String written) {
            if (!wroteThisFile && OtherPaths.hasMostOf(file, written)) {
                linesStand = true;
                wroteThisFile =
                        file.lastModified() >= started.toEpochMilli() && file.lastModified() <= ended.toEpochMilli();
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
