package rekal.search.why;

import static org.apiguardian.api.API.Status.STABLE;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.session.Role;
import rekal.search.standing.Standing;

/**
 * A few sentences that say why some code is as it is.
 *
 * @param role that of the turn; null for a commit's message
 * @param author the person whose session it is, or the commit's author
 * @param place the turn; null for a commit's message
 * @param commit the one whose message it is, or that the session wrote the code for
 * @param earlier whether it was said of a line that this one grew from
 * @param highlights where it names the code
 * @param shares what each feature added to its score, by the feature's name, the largest first
 * @param standing whether the code that it is about is still there
 */
@API(status = STABLE)
public record Reason(
        String text,
        Kind kind,
        @Nullable Role role,
        @Nullable String author,
        Explanation.@Nullable Place place,
        @Nullable Instant time,
        @Nullable String commit,
        boolean earlier,
        List<Mark> highlights,
        Map<String, Double> shares,
        Standing standing) {
    /** Whether a session gave it for lines that are not committed yet. */
    public boolean isUncommitted() {
        return kind == Kind.WRITTEN && commit == null;
    }

    /** Where the words come from. */
    public enum Kind {
        /** A session that wrote the code, or the line that it grew from. */
        WRITTEN,
        /** The message of the commit that brought it in. */
        COMMIT,
        /** Another session that names the code and gives a purpose. That is no proof. */
        DISCUSSED,
        /** A later session that found fault with it, or meant to change it. */
        LATER;

        /** The name in output. */
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Some characters of the text, the end excluded. */
    public record Mark(int start, int end) {}
}
