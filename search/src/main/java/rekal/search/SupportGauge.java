package rekal.search;

import java.io.IOException;
import java.util.List;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.passage.Passage;
import rekal.search.rank.KeywordScores;
import rekal.search.rank.MeaningScores;
import rekal.search.rank.Ranking;

/**
 * Measures what some passages of one shard have of a query, for {@link Confidence} to judge.
 *
 * @param meanings null without an embedding model
 */
record SupportGauge(
        IndexSnapshot snapshot,
        QueryCoverage coverage,
        KeywordScores keywords,
        @Nullable MeaningScores meanings) {
    Confidence.Support of(List<Ranking.Scored> passages) throws IOException {
        double covered = 0;
        DoubleStream.Builder closeness = DoubleStream.builder();
        for (Ranking.Scored passage : passages) {
            String text = Passage.text(snapshot.pieces(passage.document()));
            covered = Math.max(covered, coverage.in(CodeAnalyzer.INSTANCE.words(text)));
            if (meanings != null) {
                meanings.closeness(passage.document()).ifPresent(closeness);
            }
        }
        return new Confidence.Support(
                covered, keywords.absentShare(), closeness.build().max(), keywords.passageCount());
    }
}
