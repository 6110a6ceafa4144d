package rekal.engine.log;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.Ulid;
import rekal.index.link.Evidence;

/**
 * A commit that a session made, or at which something was captured.
 *
 * @param checkpointId null if nothing was captured at it
 * @param subject null once git no longer has the commit
 */
public record LogEntry(
        @Nullable String checkpointId,
        String sha,
        @Nullable String subject,
        @Nullable String branch,
        @Nullable String author,
        Instant time,
        List<Part> sessions) {
    /**
     * A session's part.
     *
     * @param evidence why the commit is taken to be its own; empty if the session was only captured there
     * @param firstTurn with {@code lastTurn}, the turns that were captured there; null if none was
     */
    public record Part(
            String sessionId,
            String nativeId,
            String source,
            String title,
            Set<Evidence> evidence,
            @Nullable Integer firstTurn,
            @Nullable Integer lastTurn) {
        public String shortId() {
            return Ulid.shorten(sessionId);
        }
    }
}
