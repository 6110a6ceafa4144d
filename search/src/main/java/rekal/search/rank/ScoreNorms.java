package rekal.search.rank;

import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The distributions against which signals are standardized, pooled over all scopes that are searched together.
 *
 * @param strongFrom the least BM25 score of a strong passage
 * @param averageLength the characters of an average session
 */
record ScoreNorms(
        MeanAndDeviation words,
        float strongFrom,
        MeanAndDeviation sessions,
        MeanAndDeviation titles,
        double averageLength) {
    /** So many of the best passages by words are strong, and are also compared by meaning. */
    private static final int STRONG = 300;

    static ScoreNorms of(List<Ranking.Inputs> inputs) {
        List<KeywordScores> keywords = inputs.stream()
                .flatMap(each -> Stream.ofNullable(each.keywords()))
                .toList();
        CollectionStatistics statistics = inputs.stream()
                .map(each -> CollectionStatistics.of(each.scope()))
                .reduce(CollectionStatistics::plus)
                .orElseThrow();
        return new ScoreNorms(
                pooled(keywords, KeywordScores::passageDistribution),
                Math.max(Float.MIN_NORMAL, kthLargest(keywords, STRONG)),
                pooled(keywords, KeywordScores::groupDistribution),
                pooled(keywords, KeywordScores::titleDistribution),
                (double) statistics.length() / Math.max(1, statistics.groups()));
    }

    private static MeanAndDeviation pooled(
            List<KeywordScores> keywords, Function<KeywordScores, MeanAndDeviation> distribution) {
        return keywords.stream()
                .map(distribution)
                .reduce(MeanAndDeviation::plus)
                .orElse(MeanAndDeviation.NONE);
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
