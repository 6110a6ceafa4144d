package rekal.search;

import rekal.capture.Limit;

/** A search. Any text up to {@link Limit#QUERY} is a valid query; with a blank one, the newest sessions that pass the filters are listed. */
public record SearchRequest(String query, Mode mode, int limit, Filters filters) {
    public static final int DEFAULT_LIMIT = 5;

    public SearchRequest {
        Limit.QUERY.checkQuery(query);
        if (limit < 1) {
            throw new IllegalArgumentException("the limit must be at least 1");
        }
    }

    public static SearchRequest of(String query) {
        return new SearchRequest(query, Mode.HYBRID, DEFAULT_LIMIT, Filters.NONE);
    }
}
