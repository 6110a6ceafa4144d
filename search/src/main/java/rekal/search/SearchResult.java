package rekal.search;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.Ulid;
import rekal.index.link.Footprint;

/**
 * The answer to a search.
 *
 * @param mode what actually ran
 * @param total how many sessions matched, of which {@code hits} are the first
 * @param weak whether even the best hit has little to do with the query
 * @param notes what the answer had to do without, each in one line
 */
public record SearchResult(String query, Mode mode, int total, boolean weak, List<Hit> hits, List<String> notes) {
    /**
     * A session, with its best passages first.
     *
     * @param score between 0 and 1; it orders the hits of one search and means nothing across searches
     */
    public record Hit(StoredSession session, Footprint footprint, double score, List<Excerpt> passages) {}

    /**
     * A few lines of one turn.
     *
     * @param sessionId the hit's session, or one of its subagents
     * @param role a turn's role, or {@code tool} for the path or command of a call after that turn
     */
    public record Excerpt(
            String sessionId,
            int turn,
            String role,
            @Nullable Instant time,
            String snippet,
            List<Highlight> highlights) {
        public String shortId() {
            return Ulid.shorten(sessionId);
        }
    }

    /** The characters of a snippet that match a word of the query, the end excluded. */
    public record Highlight(int start, int end) {}

    public SearchResult withNotes(List<String> otherNotes) {
        return new SearchResult(query, mode, total, weak, hits, List.copyOf(otherNotes));
    }
}
