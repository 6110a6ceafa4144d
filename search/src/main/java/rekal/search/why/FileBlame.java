package rekal.search.why;

import static org.apiguardian.api.API.Status.STABLE;

import java.util.List;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredSession;

/**
 * Some lines of a file, each with the session that wrote it.
 *
 * @param path from the repository's root
 */
@API(status = STABLE)
public record FileBlame(String path, List<Line> lines) {
    /**
     * A line. One that is blank has no writer.
     *
     * @param commit the last that changed more than its white space; null if it is not committed
     * @param writer null if no recorded edit wrote it
     */
    public record Line(
            int number,
            String text,
            @Nullable String commit,
            @Nullable Writer writer) {}

    /** A session with its subagents, and the turn before its edit. */
    public record Writer(StoredSession session, Explanation.Place place) {}
}
