package rekal.cli.view;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.index.link.Evidence;
import rekal.search.why.Explanation;

/** The JSON of {@code why}. */
public record WhyView(
        @Nullable String commit,
        @Nullable String subject,
        @Nullable String path,
        int asked,
        int explained,
        int total,
        List<Source> sessions,
        List<Source> nearby) {
    record Source(
            String sessionId,
            String nativeId,
            List<String> evidence,
            List<Quote> turns,
            Edit edit,
            List<String> commits,
            List<List<Integer>> lines,
            SessionView session) {}

    record Quote(int index, String role, @Nullable String ts, String snippet, String sessionId) {}

    record Edit(String sessionId, int turn, @Nullable String ts) {}

    public static WhyView of(Explanation why) {
        return new WhyView(
                why.commit(),
                why.subject(),
                why.path(),
                why.asked(),
                why.explained(),
                why.total(),
                why.sessions().stream().map(WhyView::source).toList(),
                why.nearby().stream().map(WhyView::source).toList());
    }

    private static Source source(Explanation.Source source) {
        Explanation.Place edit = source.place();
        return new Source(
                source.session().id(),
                source.session().nativeId(),
                source.evidence().stream().map(Evidence::label).toList(),
                source.turns().stream().map(WhyView::quote).toList(),
                new Edit(edit.sessionId(), edit.turn(), JsonTimes.of(edit.time())),
                source.commits(),
                source.lines().stream()
                        .map(span -> List.of(span.first(), span.last()))
                        .toList(),
                SessionView.of(source.session(), source.footprint()));
    }

    private static Quote quote(Explanation.Quote quote) {
        Explanation.Place place = quote.place();
        return new Quote(
                place.turn(), quote.role().label(), JsonTimes.of(place.time()), quote.snippet(), place.sessionId());
    }
}
