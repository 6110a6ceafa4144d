package rekal.search.standing;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.index.survival.TracedEdit;
import rekal.index.survival.TracedLine;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;

/** Finds the commit that ends the standing of a rejection or of an open end. Neither depends on the lines of its own exchange. */
record LaterWork(SessionWork work, int exchange) {
    /**
     * Not empty if code that the family had taken out again, at or just before this exchange, is back. Its commit is null if it is
     * unknown.
     */
    Optional<Standing> bringingBack() {
        Stream<List<TracedEdit>> tried = Stream.concat(
                Stream.ofNullable(work.byExchange().lowerEntry(exchange)).map(Map.Entry::getValue),
                Stream.ofNullable(work.byExchange().get(exchange)));
        for (TracedEdit traced : tried.flatMap(List::stream).toList()) {
            List<TracedLine> back = traced.lines().stream()
                    .filter(line ->
                            line.fate() == TracedLine.Fate.ALIVE && (traced.leftOut() || line.restoredIn() != null))
                    .toList();
            if (back.size() * 2 > traced.lines().size() && back.stream().anyMatch(line -> line.weight() == 1)) {
                return Optional.of(Standing.replacedIn(mostFrequent(
                        back.stream().map(line -> line.restoredIn() == null ? line.landedIn() : line.restoredIn()))));
            }
        }
        return Optional.empty();
    }

    /** Not empty if a later exchange of the session landed lines with most of the open end's words, a name among them. */
    Optional<Standing> dealingWith(QuoteTerms terms) {
        double enough = Ranker.STANDING.threshold(Threshold.DEALT_WITH) * terms.totalWeight();
        for (List<TracedEdit> later : work.byExchange().tailMap(exchange, false).values()) {
            List<QuoteTerms.Match> matches = terms.in(later);
            if (matches.stream().anyMatch(match -> match.term().isName())
                    && matches.stream().mapToDouble(QuoteTerms.Match::weight).sum() >= enough) {
                Optional<String> commit = mostFrequent(matches.stream()
                        .flatMap(match -> match.lines().stream())
                        .filter(line -> line.fate() != TracedLine.Fate.UNMERGED)
                        .map(TracedLine::landedIn));
                if (commit.isPresent()) {
                    return Optional.of(Standing.replacedIn(commit));
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<String> mostFrequent(Stream<@Nullable String> commits) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        commits.flatMap(Stream::ofNullable).forEach(commit -> counts.merge(commit, 1, Integer::sum));
        return counts.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
    }
}
