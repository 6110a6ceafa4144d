package rekal.search.rank;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;
import rekal.index.lucene.Families;
import rekal.index.passage.Voice;

/**
 * Sessions in order, each with its best passages.
 *
 * @param total how many sessions matched
 */
public record Ranking(int total, List<Ranked> sessions) {
    /** A session by number, and its passages by document. */
    public record Ranked(int session, double score, List<Integer> passages) {}

    /** Ranks by whichever signals are given. */
    public static Ranking of(
            Scope scope, @Nullable KeywordScores keywords, @Nullable MeaningScores meanings, boolean quoted, int limit)
            throws IOException {
        Fusion fusion = new Fusion(scope, keywords, meanings, quoted, limit);
        return top(
                scope,
                fusion.found(),
                IntStream.range(0, scope.groupCount())
                        .mapToDouble(fusion::score)
                        .toArray(),
                fusion.best(),
                limit);
    }

    /** The newest sessions of the scope, each with its opening passage. */
    public static Ranking newest(Scope scope, int limit) {
        FixedBitSet found = new FixedBitSet(scope.groupCount());
        scope.forEach((segment, doc, _) -> found.set(scope.group(segment.session(doc))));
        return top(scope, found, new double[scope.groupCount()], new BestPassages(scope.groupCount()), limit);
    }

    private static Ranking top(Scope scope, FixedBitSet found, double[] scores, BestPassages best, int limit) {
        Families families = scope.snapshot().families();
        Comparator<Integer> order = Comparator.<Integer>comparingDouble(group -> scores[group])
                .thenComparingLong(families::ended)
                .thenComparingInt(group -> group);
        PriorityQueue<Integer> top = new PriorityQueue<>(order);
        for (int group = 0; group < scores.length; group++) {
            if (found.get(group) && (top.size() < limit || scores[group] >= scores[top.element()])) {
                top.add(group);
                if (top.size() > limit) {
                    top.remove();
                }
            }
        }
        BestPassages openings = top.stream().anyMatch(group -> best.of(group).isEmpty()) ? openings(scope) : best;
        return new Ranking(
                found.cardinality(),
                top.stream()
                        .sorted(order.reversed())
                        .map(group -> new Ranked(
                                group,
                                scores[group],
                                best.of(group).isEmpty() ? openings.of(group).subList(0, 1) : best.of(group)))
                        .toList());
    }

    /** The earliest passages, where a session's own words go before its subagents' and before commands. */
    private static BestPassages openings(Scope scope) {
        BestPassages openings = new BestPassages(scope.groupCount());
        scope.forEach((segment, doc, global) -> {
            int group = scope.group(segment.session(doc));
            openings.offer(
                    group,
                    global,
                    (group == segment.session(doc) ? 1 : 0) + (segment.voices(doc) == Voice.TOOL.bit() ? 0 : 2),
                    segment.first(doc));
        });
        return openings;
    }
}
