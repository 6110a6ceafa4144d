package rekal.search.rank;

import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What the signals of all scopes that are searched together are measured against.
 *
 * @param strongFrom the least score by words of a strong passage
 * @param usualLength the characters of an average session
 */
record Yardsticks(Spread words, float strongFrom, Spread sessions, Spread titles, double usualLength) {
    /** So many of the best passages by words are strong, and are also compared by meaning. */
    private static final int STRONG = 300;

    static Yardsticks of(List<Ranking.Clues> clues) {
        List<KeywordScores> keywords = clues.stream()
                .flatMap(each -> Stream.ofNullable(each.keywords()))
                .toList();
        Census census = clues.stream()
                .map(each -> Census.of(each.scope()))
                .reduce(Census::plus)
                .orElseThrow();
        return new Yardsticks(
                pooled(keywords, KeywordScores::passageSpread),
                Math.max(Float.MIN_NORMAL, kthLargest(keywords, STRONG)),
                pooled(keywords, KeywordScores::groupSpread),
                pooled(keywords, KeywordScores::titleSpread),
                (double) census.length() / Math.max(1, census.groups()));
    }

    private static Spread pooled(List<KeywordScores> keywords, Function<KeywordScores, Spread> spread) {
        return keywords.stream().map(spread).reduce(Spread::plus).orElse(Spread.NONE);
    }

    private static float kthLargest(List<KeywordScores> keywords, int k) {
        PriorityQueue<Float> largest = new PriorityQueue<>();
        float threshold = 0;
        for (KeywordScores scores : keywords) {
            for (float value : scores.passages()) {
                if (value > threshold) {
                    largest.add(value);
                    threshold = largest.size() > k ? largest.remove() : threshold;
                }
            }
        }
        return threshold;
    }
}
