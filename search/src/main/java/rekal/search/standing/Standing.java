package rekal.search.standing;

import static org.apiguardian.api.API.Status.STABLE;

import java.util.Optional;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Revisions;
import rekal.capture.session.Titles;

/**
 * Whether the code that a quote is about is still there.
 *
 * @param commit the one that removed or rewrote the code. Null unless the state is {@code REPLACED}, and also then if the
 *     clone's history does not show it
 * @param subject that commit's
 */
@API(status = STABLE)
public record Standing(
        State state, @Nullable String commit, @Nullable String subject) {
    public static final Standing UNKNOWN = of(State.UNKNOWN);

    private static final int LONGEST_SUBJECT = 90;

    /** What became of the code. */
    public enum State {
        /** HEAD has it, also if it was moved or renamed. */
        STANDS("stands"),
        /** A commit removed or rewrote it. */
        REPLACED("replaced"),
        /** No commit, branch or worktree has it. */
        NEVER_LANDED("never-landed"),
        /** The same, but this clone lacks the session's branch or commits, so another clone may have it. */
        NOT_IN_THIS_CLONE("never-landed"),
        /** Only another branch or a worktree has it. */
        IN_PROGRESS("in-progress"),
        /** HEAD lacks it, and the commits that could tell why are still being linked. */
        NOT_IN_HEAD("unknown"),
        /** The quote is about no code that rekal can name. */
        UNKNOWN("unknown");

        private final String label;

        State(String label) {
            this.label = label;
        }

        /** The name in JSON. */
        public String label() {
            return label;
        }
    }

    public static Standing of(State state) {
        return new Standing(state, null, null);
    }

    static Standing replacedIn(Optional<String> commit) {
        return new Standing(State.REPLACED, commit.orElse(null), null);
    }

    /** With another subject for its commit, or with none. */
    public Standing withSubject(@Nullable String other) {
        return new Standing(state, commit, other);
    }

    /** Whether it would be wrong to tell the quote as a fact about this clone's code. */
    public boolean isDead() {
        return switch (state) {
            case REPLACED, NEVER_LANDED, NOT_IN_THIS_CLONE, NOT_IN_HEAD -> true;
            case STANDS, IN_PROGRESS, UNKNOWN -> false;
        };
    }

    /** What a reader is told beside the quote; empty if it can be taken as it is. The subject is not escaped. */
    public Optional<String> warning() {
        return switch (state) {
            case STANDS, UNKNOWN -> Optional.empty();
            case REPLACED -> Optional.of(commit == null ? "replaced since" : "replaced in " + commitLine(commit));
            case NEVER_LANDED -> Optional.of("never landed");
            case NOT_IN_THIS_CLONE -> Optional.of("not in this clone");
            case NOT_IN_HEAD -> Optional.of("not in HEAD");
            case IN_PROGRESS -> Optional.of("in progress");
        };
    }

    private String commitLine(String hash) {
        String line = subject == null ? "" : Titles.oneLine(subject);
        String shown = line.length() > LONGEST_SUBJECT ? Titles.cut(line, LONGEST_SUBJECT) + "…" : line;
        return Revisions.shorten(hash) + (shown.isEmpty() ? "" : ": " + shown);
    }
}
