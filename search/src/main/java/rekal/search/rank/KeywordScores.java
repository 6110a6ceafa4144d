package rekal.search.rank;

import static org.apiguardian.api.API.Status.INTERNAL;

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
import org.apiguardian.api.API;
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
@API(status = INTERNAL)
public final class KeywordScores {

    /** A path or command that names a thing says less than a sentence about it. */
    private static final float TOOL_WEIGHT = 0.5f;

    /** From about so many passages on, that a word occurs nowhere says something about the topic, not about the ledger's size. */
    private static final float TELLING_SIZE = 1000;

    private final Scope scope;
    private final float[] passages;
    private final float[] groups;
    private final float[] titles;
    private final float[] covered;
    private final FixedBitSet matched;
    private final Map<String, Float> weights = new HashMap<>();
    private final int passageCount;
    private final float averageLength;
    private final long[] groupLengths;
    private final int groupCount;
    private final float averageGroupLength;
    private float absent;
    // Scratch space for one term.
    private final Occurrences occurrences;
    private final int[] groupCounts;

    public KeywordScores(Scope scope, ParsedQuery query) throws IOException {
        this.scope = scope;
        passages = new float[scope.passages().length()];
        matched = new FixedBitSet(passages.length);
        occurrences = new Occurrences(scope.snapshot());
        groups = new float[scope.groupCount()];
        titles = new float[groups.length];
        covered = new float[groups.length];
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
            weights.put(term, add(List.of(term), true));
        }
        for (List<String> phrase : Stream.concat(query.phrases().stream(), query.compounds().stream())
                .toList()) {
            add(phrase, false);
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
        float weight = groupRarity();
        for (int group = 0; group < groups.length; group++) {
            this.titles[group] += weight * Bm25.saturated(groupCounts[group], 1);
        }
    }

    private float groupRarity() {
        return Bm25.rarity(
                (int) Arrays.stream(groupCounts).filter(count -> count > 0).count(), groupCount);
    }

    /** Adds the scores for a term or phrase, and returns its weight. */
    private float add(List<String> words, boolean isTerm) throws IOException {
        FixedBitSet matches = occurrences.inPassages(scope, words);
        matched.or(matches);
        float weight = Bm25.rarity(matches.cardinality(), passageCount);
        for (Snapshot.Leaf leaf : scope.snapshot().leaves()) {
            add(leaf, matches, weight);
        }
        absent += isTerm && matches.scanIsEmpty() ? weight : 0;
        float groupWeight = groupRarity();
        for (int group = 0; group < groups.length; group++) {
            if (groupCounts[group] > 0) {
                groups[group] +=
                        groupWeight * Bm25.saturated(groupCounts[group], groupLengths[group] / averageGroupLength);
                covered[group] += isTerm ? weight : 0;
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
                    * Bm25.saturated(count, segment.length(doc) / averageLength)
                    * (segment.voices(doc) == Voice.TOOL.bit() ? TOOL_WEIGHT : 1);
        }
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

    float[] titles() {
        return titles;
    }

    /** The share of the query's weight that a session holds, less the share that no passage of a large scope does. */
    public double support(int group) {
        double whole = weights.values().stream().mapToDouble(Float::doubleValue).sum();
        return whole == 0 ? 0 : (covered[group] - absent * passageCount / (passageCount + TELLING_SIZE)) / whole;
    }
}
