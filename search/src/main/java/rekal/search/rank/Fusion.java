package rekal.search.rank;

import java.io.IOException;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;
import rekal.index.lucene.Segment;
import rekal.index.lucene.Snapshot;

/**
 * Scores sessions by their passages. The strongest passages go first; the many others are looked at only for the sessions
 * that they could still lift to the top, so only those sessions' scores are exact.
 */
final class Fusion {
    private static final float KEYWORD_WEIGHT = 0.5f;
    private static final float SECOND_PASSAGE_WEIGHT = 0.3f;
    private static final float WHOLE_SESSION_WEIGHT = 0.4f;

    /** So many of the best passages by words are strong, and are also compared by meaning. */
    private static final int STRONG = 300;

    private final Scope scope;
    private final float[] words;
    private final Spread wordSpread;
    private final float[] wholes;
    private final BestPassages best;
    private final FixedBitSet found;

    Fusion(Scope scope, @Nullable KeywordScores keywords, @Nullable MeaningScores meanings, boolean quoted, int limit)
            throws IOException {
        this.scope = scope;
        words = keywords == null ? new float[scope.passages().length()] : keywords.passages();
        wordSpread = keywords == null ? new Spread(0, 0) : keywords.passageSpread();
        wholes = new float[scope.groupCount()];
        best = new BestPassages(scope.groupCount());
        found = new FixedBitSet(scope.groupCount());
        FixedBitSet rest = quoted
                ? scope.passages().clone()
                : keywords == null
                        ? new FixedBitSet(words.length)
                        : keywords.matched().clone();
        if (quoted) {
            scope.forEach((segment, doc, _) -> found.set(scope.group(segment.session(doc))));
        }
        if (keywords != null) {
            weighWholes(keywords);
        }
        float strongFrom = Math.max(Float.MIN_NORMAL, kthLargest(words, STRONG));
        FixedBitSet strong = atLeast(strongFrom);
        if (meanings != null) {
            meanings.shortlist().forEach(strong::set);
            meanings.nearest().forEach(global -> found.set(scope.groupOf(global)));
        }
        strong.forEach(0, strong.length(), 0, global -> offer(global, meanings == null ? 0 : meanings.score(global)));
        rest.andNot(strong);
        offerRest(rest, contenders(KEYWORD_WEIGHT * wordSpread.standardize(strongFrom), limit));
    }

    private void weighWholes(KeywordScores keywords) {
        Spread spread = keywords.groupSpread();
        for (int group = 0; group < wholes.length; group++) {
            wholes[group] = WHOLE_SESSION_WEIGHT * spread.standardize(keywords.groups()[group]);
            if (keywords.groups()[group] > 0) {
                found.set(group);
            }
        }
    }

    private FixedBitSet atLeast(float score) {
        FixedBitSet passages = new FixedBitSet(words.length);
        for (int global = 0; global < words.length; global++) {
            if (words[global] >= score) {
                passages.set(global);
            }
        }
        return passages;
    }

    private void offer(int global, float meaning) {
        Snapshot.Leaf leaf = scope.snapshot().leafOf(global);
        int doc = global - leaf.base();
        best.offer(
                scope.group(leaf.segment().session(doc)),
                global,
                meaning + KEYWORD_WEIGHT * wordSpread.standardize(words[global]),
                leaf.segment().first(doc));
    }

    /** The sessions that could be among the first, if their other passages all scored {@code most}. */
    private FixedBitSet contenders(float most, int limit) {
        double[] reached = IntStream.range(0, wholes.length)
                .filter(group -> found.get(group) && best.hasAny(group))
                .mapToDouble(this::score)
                .sorted()
                .toArray();
        double needed = reached.length < limit ? Double.NEGATIVE_INFINITY : reached[reached.length - limit];
        FixedBitSet contenders = new FixedBitSet(wholes.length);
        for (int group = 0; group < wholes.length; group++) {
            if (score(group, Math.max(most, best.score(group, 0)), Math.max(most, best.score(group, 1))) >= needed) {
                contenders.set(group);
            }
        }

        return contenders;
    }

    private void offerRest(FixedBitSet passages, FixedBitSet contenders) {
        for (Snapshot.Leaf leaf : scope.snapshot().leaves()) {
            Segment segment = leaf.segment();
            for (int doc = 0; doc < segment.size(); doc++) {
                int group = scope.group(segment.session(doc));
                if (group != Scope.EXCLUDED && contenders.get(group) && passages.get(leaf.base() + doc)) {
                    offer(leaf.base() + doc, 0);
                }
            }
        }
    }

    double score(int group) {
        return score(group, best.score(group, 0), best.score(group, 1));
    }

    private double score(int group, float first, float second) {
        return first + SECOND_PASSAGE_WEIGHT * Math.max(0, second) + wholes[group];
    }

    /** The sessions that match. */
    FixedBitSet found() {
        return found;
    }

    BestPassages best() {
        return best;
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
