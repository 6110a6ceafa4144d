package rekal.search.rank;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/** Gathers the best passages of a scope by BM25. Once it has enough, it passes over every score that cannot be among them. */
final class StrongPassages {
    /** So many of the best passages by words are strong, and are also compared by meaning. So are the next, and its equals. */
    private static final int STRONG = 300;

    private final List<Ranking.Scored> candidates = new ArrayList<>();
    private final PriorityQueue<Float> largest = new PriorityQueue<>();
    private float threshold;

    void offer(int global, float score) {
        if (score >= threshold) {
            keep(global, score);
        }
    }

    private void keep(int global, float score) {
        candidates.add(new Ranking.Scored(global, score));
        largest.add(score);
        threshold = largest.size() > STRONG ? largest.remove() : threshold;
    }

    /** The least score of a strong passage, in some scopes together. */
    static float leastOf(List<StrongPassages> scopes) {
        StrongPassages together = new StrongPassages();
        for (StrongPassages scope : scopes) {
            scope.candidates.stream()
                    .filter(passage -> passage.score() >= scope.threshold)
                    .forEach(passage -> together.offer(passage.document(), passage.score()));
        }
        return Math.max(Float.MIN_NORMAL, together.threshold);
    }

    /** The documents that reach a score given by {@link #leastOf}. */
    IntStream from(float least) {
        return candidates.stream().filter(passage -> passage.score() >= least).mapToInt(Ranking.Scored::document);
    }
}
