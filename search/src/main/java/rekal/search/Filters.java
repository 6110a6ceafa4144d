package rekal.search;

import static org.apiguardian.api.API.Status.STABLE;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.session.Role;
import rekal.index.link.CodeStatus;

/**
 * Narrows a search before it is ranked. A null filter accepts everything. Commits can pass only {@code file},
 * {@code author}, {@code since} and {@code until}.
 *
 * @param file a path from the repository's root, a folder or a glob, of which the session changed a file
 * @param commit the full hash of a commit that the session made
 * @param author a part of an email address, in any letter case
 * @param actor {@code human} or {@code agent}
 * @param since the earliest time of a turn
 * @param until the latest time of a turn
 * @param state what became of the session's code
 */
@API(status = STABLE)
public record Filters(
        @Nullable String file,
        @Nullable String commit,
        @Nullable String author,
        @Nullable String actor,
        @Nullable String source,
        @Nullable String branch,
        @Nullable Role role,
        @Nullable Instant since,
        @Nullable Instant until,
        CodeStatus.@Nullable State state) {
    public static final Filters NONE = new Filters(null, null, null, null, null, null, null, null, null, null);

    /** Whether a filter rests on the links between sessions and commits. */
    public boolean needLinks() {
        return file != null || commit != null || state != null;
    }

    /** Whether a filter asks for something that no commit has. */
    boolean needSessions() {
        return Stream.of(commit, actor, source, branch, role, state).anyMatch(Objects::nonNull);
    }

    long sinceMillis() {
        return since == null ? Long.MIN_VALUE : millisOf(since);
    }

    long untilMillis() {
        return until == null ? Long.MAX_VALUE : millisOf(until);
    }

    /** Saturates, so that {@link Instant#MIN} and {@link Instant#MAX} mean no bound. */
    private static long millisOf(Instant time) {
        return TimeUnit.MILLISECONDS.convert(Duration.between(Instant.EPOCH, time));
    }

    public Filters between(@Nullable Instant first, @Nullable Instant last) {
        return new Filters(file, commit, author, actor, source, branch, role, first, last, state);
    }

    public Filters inState(CodeStatus.State wanted) {
        return new Filters(file, commit, author, actor, source, branch, role, since, until, wanted);
    }

    /** Whether a time is within {@link #since} and {@link #until}. */
    public boolean includes(Instant time) {
        return (since == null || !time.isBefore(since)) && (until == null || !time.isAfter(until));
    }
}
