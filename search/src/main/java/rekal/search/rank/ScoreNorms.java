package rekal.search.rank;

import java.util.List;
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
                StrongPassages.leastOf(
                        keywords.stream().map(KeywordScores::strong).toList()),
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
}
