package rekal.search;

import static org.apiguardian.api.API.Status.STABLE;

import org.apiguardian.api.API;
import rekal.capture.Limit;

/** A search. Any text of up to 50,000 characters is a valid query; with a blank one, the newest sessions that pass the filters are listed. */
@API(status = STABLE)
public record SearchRequest(String query, Mode mode, int limit, Filters filters) {
    public static final int DEFAULT_LIMIT = 5;

    public SearchRequest {
        requireWithinLimit(query);
        if (limit < 1) {
            throw new IllegalArgumentException("the limit must be at least 1");
        }
    }

    public static SearchRequest of(String query) {
        return new SearchRequest(query, Mode.HYBRID, DEFAULT_LIMIT, Filters.NONE);
    }

    /** Fails, and names the limit, if a text is too long for a query. */
    public static void requireWithinLimit(String query) {
        Limit.QUERY.checkQuery(query);
    }
}
