package rekal.search.why;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Selector;
import rekal.search.quote.Threshold;

/**
 * What is shown of one turn. A problem and the step that solves it often stand far apart, so it can have several quotes.
 *
 * @param lead the best quote, with a score that counts the others too
 * @param others best first
 */
record Excerpt(Candidate<Credit> lead, List<Candidate<Credit>> others) {
    /** In characters, unless its lead alone is longer. */
    private static final int LONGEST = 390;

    /** One for each turn that has a quote which may lead, best first. */
    static List<Excerpt> ofEachTurn(List<Candidate<Credit>> quotes, Predicate<Candidate<Credit>> mayLead) {
        return quotes.stream()
                .collect(Collectors.groupingBy(each -> each.quote().turn(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .flatMap(turn -> turn.stream()
                        .sorted(Candidate.bestFirst())
                        .filter(mayLead)
                        .limit(1)
                        .map(lead -> of(lead, turn)))
                .sorted(Comparator.comparing(Excerpt::lead, Candidate.bestFirst()))
                .toList();
    }

    Stream<Quote> quotes() {
        return Stream.concat(Stream.of(lead), others.stream()).map(Candidate::quote);
    }

    /** A quote with the best of the other quotes of its turn, as far as they fit. */
    private static Excerpt of(Candidate<Credit> lead, List<Candidate<Credit>> quotes) {
        List<Candidate<Credit>> close = quotes.stream()
                .map(other -> Ranker.WHY.rerank(
                        other, FeatureVector.NONE.with(Feature.ADJOINS, adjoin(lead.quote(), other.quote()))))
                .filter(other -> other.score() >= lead.score() - Ranker.WHY.threshold(Threshold.CLOSE_TO_BEST))
                .toList();
        Selector<Credit> selector = new Selector<>(Ranker.WHY);
        selector.take(lead);
        List<Candidate<Credit>> others = selector.takeBest(
                close,
                close.size(),
                other -> lengthOf(selector.chosen()) + other.quote().length() <= LONGEST);
        // Scores are logarithms of the chance to hold the reason, and the chances of the quotes add up.
        double chances = others.stream()
                .mapToDouble(other -> Math.exp(other.score() - lead.score()))
                .sum();
        return new Excerpt(
                Ranker.WHY.rerank(lead, FeatureVector.NONE.with(Feature.FURTHER_QUOTES, Math.log1p(chances))), others);
    }

    private static boolean adjoin(Quote one, Quote other) {
        return one.precedes(other) || other.precedes(one);
    }

    static int lengthOf(List<Candidate<Credit>> quotes) {
        return quotes.stream().map(Candidate::quote).mapToInt(Quote::length).sum();
    }
}
