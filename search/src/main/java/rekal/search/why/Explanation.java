package rekal.search.why;

import static org.apiguardian.api.API.Status.STABLE;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.Ulid;
import rekal.capture.session.Role;
import rekal.index.link.Evidence;
import rekal.index.link.Footprint;
import rekal.search.standing.Standing;

/**
 * Why a commit, or some lines, are as they are.
 *
 * @param commit the one commit in question; null if there are several, or the lines are not committed
 * @param subject that commit's
 * @param path the file, if lines were asked about
 * @param asked how many commits, or lines that are not blank
 * @param explained how many of those have a session
 * @param total how many sessions there are, of which {@code sessions} are the best
 * @param nearby when no session is known: those that came close, which is no claim
 */
@API(status = STABLE)
public record Explanation(
        @Nullable String commit,
        @Nullable String subject,
        @Nullable String path,
        int asked,
        int explained,
        int total,
        List<Source> sessions,
        List<Source> nearby) {
    /**
     * A session that made some of it, with its subagents.
     *
     * @param commits those in question that are its own
     * @param lines the ranges of the file that it wrote
     * @param turns its best reasons, in the order in which they were said. Empty if its reasons were not looked for
     * @param place where to read on: the turn before the edit
     */
    public record Source(
            StoredSession session,
            Footprint footprint,
            Set<Evidence> evidence,
            List<String> commits,
            List<Span> lines,
            List<Quote> turns,
            Place place) {}

    /** Line numbers, both ends included. */
    public record Span(int first, int last) {}

    /** A turn of the session, or of one of its subagents. */
    public record Place(
            String sessionId, int turn, @Nullable Instant time) {
        public String shortId() {
            return Ulid.shorten(sessionId);
        }
    }

    /** A few lines of a turn. */
    public record Quote(Place place, Role role, String snippet, Standing standing) {}
}
