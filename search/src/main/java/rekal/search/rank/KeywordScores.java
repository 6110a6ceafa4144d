package rekal.search.rank;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.lucene.index.Term;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.Bits;
import rekal.index.lucene.Documents;
import rekal.index.lucene.Snapshot;
import rekal.index.passage.Voice;
import rekal.search.query.ParsedQuery;

/**
 * BM25 of each passage, and of each session as a whole, from one walk over Lucene's postings.
 *
 * <p>Adding up a session's counts here means that a grown session need not be indexed again. Statistics cover the scope
 * alone, never deleted documents, so a score does not depend on how the index was built.
 */
public final class KeywordScores {
    /** The parameters of Lucene's {@code BM25Similarity}. */
    private static final float K1 = 1.2f;

    private static final float B = 0.75f;
    /** A path or command that names a thing says less than a sentence about it. */
    private static final float TOOL_WEIGHT = 0.5f;

    private final Scope scope;
    private final float[] passages;
    private final float[] groups;
    private final Map<String, Float> weights = new HashMap<>();
    private final int passageCount;
    private final float averageLength;
    private final long[] groupLengths;
    private final int groupCount;
    private final float averageGroupLength;
    // Scratch space for one term.
    private final int[] counts;
    private final int[] groupCounts;
    private int[] touched = new int[0];
    private int touchedCount;

    public KeywordScores(Scope scope, ParsedQuery query) throws IOException {
        this.scope = scope;
        passages = new float[scope.passages().length()];
        counts = new int[passages.length];
        groups = new float[scope.groupCount()];
        groupCounts = new int[groups.length];
        groupLengths = new long[groups.length];
        scope.forEach((segment, doc, _) -> groupLengths[scope.group(segment.session(doc))] += segment.length(doc));
        long length = Arrays.stream(groupLengths).sum();
        passageCount = scope.passages().cardinality();
        groupCount = (int)
                Arrays.stream(groupLengths).filter(characters -> characters > 0).count();
        averageLength = (float) length / Math.max(1, passageCount);
        averageGroupLength = (float) length / Math.max(1, groupCount);
        for (String term : query.terms()) {
            countTitles(term);
            weights.put(term, add(List.of(term)));
        }
        for (List<String> phrase : Stream.concat(query.phrases().stream(), query.compounds().stream())
                .toList()) {
            add(phrase);
        }
    }

    private void countTitles(String term) throws IOException {
        Snapshot snapshot = scope.snapshot();
        if (scope.voices().size() == Voice.values().length) {
            Occurrences.term(
                    snapshot,
                    new Term(Documents.TITLE, term),
                    new Bits.MatchAllBits(passages.length),
                    (segment, doc, global, count) -> {
                        int session = segment.session(doc);
                        int group = scope.group(session);
                        if (snapshot.families().document(session) == global
                                && group != Scope.EXCLUDED
                                && groupLengths[group] > 0) {
                            groupCounts[group] += count;
                        }
                    });
        }
    }

    /** Adds the scores for a term or phrase, and returns its weight. */
    private float add(List<String> words) throws IOException {
        touchedCount = 0;
        Occurrences.of(scope, words, (segment, doc, global, count) -> {
            if (counts[global] == 0) {
                touched = ArrayUtil.grow(touched, touchedCount + 1);
                touched[touchedCount++] = global;
            }
            counts[global] += count;
            groupCounts[scope.group(segment.session(doc))] += count;
        });
        float weight = rarity(touchedCount, passageCount);
        for (int i = 0; i < touchedCount; i++) {
            int global = touched[i];
            Snapshot.Leaf leaf = scope.snapshot().leafOf(global);
            int doc = global - leaf.base();
            passages[global] += weight
                    * saturated(counts[global], leaf.segment().length(doc) / averageLength)
                    * (leaf.segment().voices(doc) == Voice.TOOL.bit() ? TOOL_WEIGHT : 1);
            counts[global] = 0;
        }
        float groupWeight = rarity(
                (int) Arrays.stream(groupCounts).filter(count -> count > 0).count(), groupCount);
        for (int group = 0; group < groups.length; group++) {
            if (groupCounts[group] > 0) {
                groups[group] += groupWeight * saturated(groupCounts[group], groupLengths[group] / averageGroupLength);
                groupCounts[group] = 0;
            }
        }
        return weight;
    }

    private static float rarity(int matching, int all) {
        return (float) Math.log(1 + (all - matching + 0.5) / (matching + 0.5));
    }

    private static float saturated(int count, float relativeLength) {
        return count / (count + K1 * (1 - B + B * relativeLength));
    }

    /** How much each term of the query counts. */
    public Map<String, Float> weights() {
        return weights;
    }

    float[] passages() {
        return passages;
    }

    float[] groups() {
        return groups;
    }

    Spread passageSpread() {
        return Spread.of(passages, passageCount);
    }

    Spread groupSpread() {
        return Spread.of(groups, groupCount);
    }
}
