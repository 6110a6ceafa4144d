package rekal.search.rank;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;
import rekal.index.lucene.Families;
import rekal.index.lucene.Snapshot;
import rekal.index.passage.Voice;

/**
 * Sessions in order, each with its best passages.
 *
 * @param total how many sessions matched
 */
public record Ranking(int total, List<Ranked> sessions) {
    /** A session by number, and its passages by document. */
    public record Ranked(int session, double score, List<Integer> passages) {}

    private static final float KEYWORD_WEIGHT = 0.5f;
    private static final float SECOND_PASSAGE_WEIGHT = 0.3f;
    private static final float WHOLE_SESSION_WEIGHT = 0.4f;
    /** So many of the best passages by words are also compared by meaning, if the shortlist lacks them. */
    private static final int COMPARED = 300;

    /** Ranks by whichever signals are given. */
    public static Ranking of(
            Scope scope, @Nullable KeywordScores keywords, @Nullable MeaningScores meanings, boolean quoted, int limit)
            throws IOException {
        float[] words = keywords == null ? new float[scope.passages().length()] : keywords.passages();
        Spread wordSpread = keywords == null ? new Spread(0, 0) : keywords.passageSpread();
        float comparedFrom =
                meanings == null ? Float.MAX_VALUE : Math.max(Float.MIN_NORMAL, kthLargest(words, COMPARED));
        FixedBitSet shortlist = new FixedBitSet(words.length);
        BestPassages best = new BestPassages(scope.groupCount());
        FixedBitSet found = new FixedBitSet(scope.groupCount());
        if (meanings != null) {
            meanings.shortlist().forEach(shortlist::set);
            meanings.nearest().forEach(global -> found.set(groupOf(scope, global)));
        }
        for (Snapshot.Leaf leaf : scope.snapshot().leaves()) {
            for (int doc = 0; doc < leaf.segment().size(); doc++) {
                int global = leaf.base() + doc;
                boolean matches =
                        words[global] > 0 || (quoted && scope.passages().get(global));
                if (matches || shortlist.get(global)) {
                    float meaning = meanings != null && (shortlist.get(global) || words[global] >= comparedFrom)
                            ? meanings.score(global)
                            : 0;
                    int group = scope.group(leaf.segment().session(doc));
                    best.offer(
                            group,
                            global,
                            meaning + KEYWORD_WEIGHT * wordSpread.standardize(words[global]),
                            leaf.segment().first(doc));
                    if (matches) {
                        found.set(group);
                    }
                }
            }
        }
        Spread groupSpread = keywords == null ? new Spread(0, 0) : keywords.groupSpread();
        double[] scores = new double[scope.groupCount()];
        for (int group = 0; group < scores.length; group++) {
            float whole = keywords == null ? 0 : keywords.groups()[group];
            if (whole > 0) {
                found.set(group);
            }
            scores[group] = best.score(group, 0)
                    + SECOND_PASSAGE_WEIGHT * Math.max(0, best.score(group, 1))
                    + WHOLE_SESSION_WEIGHT * groupSpread.standardize(whole);
        }
        return top(scope, found, scores, best, limit);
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

    private static int groupOf(Scope scope, int global) {
        Snapshot.Leaf leaf = scope.snapshot().leafOf(global);
        return scope.group(leaf.segment().session(global - leaf.base()));
    }

    private static float kthLargest(float[] values, int k) {
        PriorityQueue<Float> largest = new PriorityQueue<>();
        float threshold = 0;
        for (float value : values) {
            if (value > threshold) {
                largest.add(value);
                threshold = largest.size() > k ? largest.remove() : threshold;
            }
        }
        return threshold;
    }
}
