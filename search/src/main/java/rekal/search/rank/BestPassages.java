package rekal.search.rank;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.lucene.util.ArrayUtil;
import rekal.index.lucene.Segment;

/** The few best passages of each session. Of two that score the same, the earlier is better, and a text said twice counts once. */
final class BestPassages {
    private static final int KEPT = 8;

    private final int[] counts;

    /**
     * Where each session's passages start in the arrays below. Sessions with none, which are most, share the empty
     * block at 0.
     */
    private final int[] starts;

    private int end = KEPT;
    private int[] documents;
    private float[] scores;
    private long[] times;
    private long[] keys;

    BestPassages(int groups) {
        counts = new int[groups];
        starts = new int[groups];
        documents = new int[KEPT];
        scores = new float[KEPT];
        times = new long[KEPT];
        keys = new long[KEPT];
    }

    boolean hasAny(int group) {
        return counts[group] > 0;
    }

    void offer(int group, int document, float score, long time, long key) {
        int first = placeFor(group);
        for (int kept = first; kept < first + counts[group] && key != Segment.NO_KEY; kept++) {
            if (keys[kept] == key && scores[kept] == score) {
                if (time < times[kept]) {
                    set(kept, document, score, time, key);
                }
                return;
            }
        }
        int at = first + counts[group];
        while (at > first && (scores[at - 1] < score || (scores[at - 1] == score && times[at - 1] > time))) {
            if (at < first + KEPT) {
                set(at, documents[at - 1], scores[at - 1], times[at - 1], keys[at - 1]);
            }
            at--;
        }
        if (at < first + KEPT) {
            set(at, document, score, time, key);
            counts[group] = Math.min(KEPT, counts[group] + 1);
        }
    }

    private int placeFor(int group) {
        if (starts[group] == 0) {
            starts[group] = end;
            end += KEPT;
            documents = ArrayUtil.grow(documents, end);
            scores = ArrayUtil.grow(scores, end);
            times = ArrayUtil.grow(times, end);
            keys = ArrayUtil.grow(keys, end);
        }
        return starts[group];
    }

    private void set(int at, int document, float score, long time, long key) {
        keys[at] = key;
        documents[at] = document;
        scores[at] = score;
        times[at] = time;
    }

    /** The score of a session's best passage, or second best; zero when it has none. */
    float score(int group, int place) {
        return scores[starts[group] + place];
    }

    List<Ranking.Scored> of(int group) {
        return IntStream.range(starts[group], starts[group] + counts[group])
                .mapToObj(at -> new Ranking.Scored(documents[at], scores[at]))
                .toList();
    }
}
