package rekal.cli.output;

import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import rekal.capture.ledger.StoredSession;
import rekal.engine.core.ReadView;
import rekal.engine.search.Searcher;
import rekal.search.Days;
import rekal.search.Filters;
import rekal.search.Mode;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;

/** What to try when a search finds nothing. */
public final class SearchAdvice {
    private SearchAdvice() {}

    public static String of(ReadView view, SearchRequest request, ZoneId zone) {
        List<SearchResult.Hit> newest = new Searcher(view)
                .search(new SearchRequest("", Mode.KEYWORD, 1, Filters.NONE))
                .hits();
        if (newest.isEmpty()) {
            return "nothing has been captured here yet. Work with a coding agent in this repository, then commit.";
        }
        Filters filters = request.filters();
        boolean onlyTime = filters.equals(Filters.NONE.between(filters.since(), filters.until()));
        if (onlyTime
                && (request.query().isBlank()
                        || Days.named(request.query(), ZonedDateTime.now(zone)).isPresent())) {
            StoredSession session = newest.getFirst().session();
            return "no sessions then; the newest is of " + LocalDate.ofInstant(session.endedAt(), zone)
                    + ": rekal show " + session.shortId();
        }
        return filters.equals(Filters.NONE) ? "nothing found. Try other words." : "nothing found. Try fewer filters.";
    }
}
