package rekal.search.rank;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;
import rekal.index.lucene.Documents;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.passage.PieceRole;

/**
 * Scores passages for having neighbouring words of the query near each other, in that order.
 *
 * <p>Positions are costly to read, so only the passages that are strong by their single words are looked at.
 */
final class PairScores {
    /** "Delay between the retries" still holds the pair of "delay retries". */
    private static final int MAX_DISTANCE = 3;

    private static final int[] NOWHERE = {};

    private PairScores() {}

    /** For each pair, how often each strong passage has it. */
    static List<Map<Integer, Integer>> count(Scope scope, List<List<String>> pairs, FixedBitSet strong)
            throws IOException {
        List<Map<Integer, Integer>> counts = new ArrayList<>();
        pairs.forEach(_ -> counts.add(new HashMap<>()));
        for (IndexSnapshot.Leaf leaf : scope.snapshot().leaves()) {
            for (PieceRole role : scope.roles()) {
                count(leaf, role, pairs, strong, counts);
            }
        }
        return counts;
    }

    /**
     * BM25 scores of one scope's counts, by document. IDF comes from {@code all} scopes, which together have so many
     * {@code passages}.
     */
    static Map<Integer, Float> score(
            List<Map<Integer, Integer>> own, List<List<Map<Integer, Integer>>> all, int passages) {
        Map<Integer, Float> scores = new HashMap<>();
        for (int pair = 0; pair < own.size(); pair++) {
            int documentFrequency = 0;
            for (List<Map<Integer, Integer>> counts : all) {
                documentFrequency += counts.get(pair).size();
            }
            float idf = Bm25.idf(documentFrequency, passages);
            own.get(pair).forEach((global, count) -> scores.merge(global, idf * Bm25.saturated(count, 1), Float::sum));
        }
        return scores;
    }

    private static void count(
            IndexSnapshot.Leaf leaf,
            PieceRole role,
            List<List<String>> pairs,
            FixedBitSet strong,
            List<Map<Integer, Integer>> counts)
            throws IOException {
        TermsEnum field = Terms.getTerms(leaf.reader(), Documents.field(role)).iterator();
        Map<String, Positions> terms = new HashMap<>();
        for (int global = leaf.next(strong, leaf.base());
                global != DocIdSetIterator.NO_MORE_DOCS;
                global = leaf.next(strong, global + 1)) {
            int doc = global - leaf.base();
            for (int at = 0; at < pairs.size() && (leaf.segment().roles(doc) & role.bit()) != 0; at++) {
                Positions first = positions(terms, field, pairs.get(at).getFirst());
                if (!first.advanceTo(doc)) {
                    continue;
                }
                Positions second = positions(terms, field, pairs.get(at).getLast());
                int count = second.advanceTo(doc) ? count(first.read(), second.read()) : 0;
                if (count > 0) {
                    counts.get(at).merge(global, count, Integer::sum);
                }
            }
        }
    }

    private static Positions positions(Map<String, Positions> open, TermsEnum field, String term) throws IOException {
        Positions positions = open.get(term);
        if (positions == null) {
            positions = new Positions(
                    field.seekExact(new BytesRef(term)) ? field.postings(null, PostingsEnum.POSITIONS) : null);
            open.put(term, positions);
        }
        return positions;
    }

    private static int count(int[] firsts, int[] seconds) {
        int count = 0;
        for (int first : firsts) {
            for (int second : seconds) {
                count += second > first && second - first <= MAX_DISTANCE ? 1 : 0;
            }
        }
        return count;
    }

    /** Where one term stands in the current document. Two pairs may ask, and Lucene gives positions once. */
    private static final class Positions {
        private final @Nullable PostingsEnum postings;
        private int[] read = NOWHERE;

        Positions(@Nullable PostingsEnum postings) {
            this.postings = postings;
        }

        boolean advanceTo(int doc) throws IOException {
            if (postings != null && postings.docID() < doc) {
                postings.advance(doc);
                read = NOWHERE;
            }
            return postings != null && postings.docID() == doc;
        }

        int[] read() throws IOException {
            if (read.length == 0 && postings != null) {
                read = new int[postings.freq()];
                for (int at = 0; at < read.length; at++) {
                    read[at] = postings.nextPosition();
                }
            }
            return read;
        }
    }
}
