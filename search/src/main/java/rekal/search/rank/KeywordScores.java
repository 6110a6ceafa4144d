package rekal.search.rank;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.FixedBitSet;
import rekal.index.lucene.Documents;
import rekal.index.lucene.Segment;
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
    private final FixedBitSet matched;
    private final Map<String, Float> weights = new HashMap<>();
    private final int passageCount;
    private final float averageLength;
    private final long[] groupLengths;
    private final int groupCount;
    private final float averageGroupLength;
    // Scratch space for one term.
    private final Occurrences occurrences;
    private final int[] groupCounts;

    public KeywordScores(Scope scope, ParsedQuery query) throws IOException {
        this.scope = scope;
        passages = new float[scope.passages().length()];
        matched = new FixedBitSet(passages.length);
        occurrences = new Occurrences(scope.snapshot());
        groups = new float[scope.groupCount()];
        groupCounts = new int[groups.length];
        groupLengths = scope.groupLengths();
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
        if (scope.voices().size() < Voice.values().length) {
            return;
        }
        for (Snapshot.Leaf leaf : scope.snapshot().leaves()) {
            PostingsEnum titles = leaf.reader().postings(new Term(Documents.TITLE, term), PostingsEnum.FREQS);
            while (titles != null && titles.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
                int session = leaf.segment().session(titles.docID());
                int group = scope.group(session);
                if (scope.snapshot().families().document(session) == leaf.base() + titles.docID()
                        && group != Scope.EXCLUDED
                        && groupLengths[group] > 0) {
                    groupCounts[group] += titles.freq();
                }
            }
        }
    }

    /** Adds the scores for a term or phrase, and returns its weight. */
    private float add(List<String> words) throws IOException {
        FixedBitSet matches = occurrences.inPassages(scope, words);
        matched.or(matches);
        float weight = rarity(matches.cardinality(), passageCount);
        for (Snapshot.Leaf leaf : scope.snapshot().leaves()) {
            add(leaf, matches, weight);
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

    private void add(Snapshot.Leaf leaf, FixedBitSet matches, float weight) {
        Segment segment = leaf.segment();
        for (int global = leaf.next(matches, leaf.base());
                global != DocIdSetIterator.NO_MORE_DOCS;
                global = leaf.next(matches, global + 1)) {
            int doc = global - leaf.base();
            int count = occurrences.count(global);
            groupCounts[scope.group(segment.session(doc))] += count;
            passages[global] += weight
                    * saturated(count, segment.length(doc) / averageLength)
                    * (segment.voices(doc) == Voice.TOOL.bit() ? TOOL_WEIGHT : 1);
        }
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

    /** The passages with any word of the query. */
    FixedBitSet matched() {
        return matched;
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
