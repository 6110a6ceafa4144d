package rekal.search.rank;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;
import rekal.index.lucene.Documents;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.Segment;
import rekal.index.passage.PieceRole;
import rekal.search.query.ParsedQuery;
import rekal.search.rank.CollectionStatistics.Unit;

/**
 * BM25 of each passage, and of each session as a whole without its notes, from one walk over Lucene's postings.
 *
 * <p>Adding up a session's counts here means that a grown session need not be indexed again. Statistics cover the scope
 * alone, never deleted documents, so a score does not depend on how the index was built.
 */
public final class KeywordScores {

    /** A path or command that names a thing says less than a sentence about it. */
    private static final float TOOL_WEIGHT = 0.5f;

    /** So many documents are looked at in one go. A loop over their numbers is quicker than one over their bits. */
    private static final int WINDOW = 4096;

    private final Scope scope;
    private final float[] passages;
    private final float[] groups;
    private final float[] titles;
    private final FixedBitSet matched;
    private final FixedBitSet groupsWithNotes;
    private final Map<String, Float> weights = new HashMap<>();
    private final CollectionStatistics own;

    /** The statistics of all scopes that are searched together. */
    private final CollectionStatistics whole;

    private final float averageLength;
    private final long[] groupLengths;

    private final float[] relativeGroupLengths;
    private final StrongPassages strong = new StrongPassages();
    private final MeanAndDeviation passageDistribution;
    private float absent;
    // Scratch space for one term.
    private final Occurrences occurrences;
    private final int[] groupCounts;
    private final FieldPostings titlePostings;
    private final int[] window = new int[WINDOW];

    public KeywordScores(Scope scope, ParsedQuery query) throws IOException {
        this(scope, query, null);
    }

    private KeywordScores(Scope scope, ParsedQuery query, @Nullable CollectionStatistics together) throws IOException {
        this.scope = scope;
        passages = new float[scope.passages().length()];
        matched = new FixedBitSet(passages.length);
        occurrences = new Occurrences(scope.snapshot());
        groups = new float[scope.groupCount()];
        groupsWithNotes = new FixedBitSet(groups.length);
        titles = new float[groups.length];
        groupCounts = new int[groups.length];
        titlePostings = new FieldPostings(scope.snapshot(), Documents.TITLE);
        groupLengths = scope.groupLengths();
        own = CollectionStatistics.of(scope);
        whole = requireNonNullElse(together, own);
        averageLength = (float) whole.length() / Math.max(1, whole.passages());
        float averageGroupLength = (float) Math.max(1, whole.length()) / Math.max(1, whole.groups());
        relativeGroupLengths = new float[groups.length];
        for (int group = 0; group < groups.length; group++) {
            relativeGroupLengths[group] = groupLengths[group] / averageGroupLength;
        }
        for (String term : query.terms()) {
            countTitles(term);
            weights.put(term, add(List.of(term), true));
        }
        for (List<String> phrase : Stream.concat(query.phrases().stream(), query.compounds().stream())
                .toList()) {
            add(phrase, false);
        }
        passageDistribution = summarize();
    }

    /** One pass over the matches gives all that ranking needs to know of the many that are not strong. */
    private MeanAndDeviation summarize() {
        double sum = 0;
        double squares = 0;
        for (int from = 0; from < passages.length; from += WINDOW) {
            int size = matched.intoArray(from, Math.min(from + WINDOW, passages.length), 0, window);
            for (int at = 0; at < size; at++) {
                float score = passages[window[at]];
                sum += score;
                squares += (double) score * score;
                strong.offer(window[at], score);
            }
        }
        return MeanAndDeviation.of(sum, squares, own.passages());
    }

    /** Scores several scopes as if they were one. That takes two walks: the first only gathers their statistics. */
    public static List<KeywordScores> together(List<Scope> scopes, ParsedQuery query) throws IOException {
        List<KeywordScores> scores = new ArrayList<>();
        for (Scope scope : scopes) {
            scores.add(new KeywordScores(scope, query));
        }
        CollectionStatistics whole = scores.stream()
                .map(each -> each.own)
                .reduce(CollectionStatistics::plus)
                .orElseThrow();
        for (int at = 0; at < scopes.size() && scopes.size() > 1; at++) {
            scores.set(at, new KeywordScores(scopes.get(at), query, whole));
        }
        return scores;
    }

    /** Records the document frequency of some words in this scope, and returns it for all scopes together. */
    private int documentFrequency(Unit unit, List<String> words, int here) {
        CollectionStatistics.Key key = new CollectionStatistics.Key(unit, words);
        own.documentFrequencies().put(key, here);
        return whole.documentFrequencies().getOrDefault(key, here);
    }

    private void countTitles(String term) throws IOException {
        if (scope.roles().size() < PieceRole.values().length) {
            return;
        }
        for (int at = 0; at < scope.snapshot().leaves().size(); at++) {
            IndexSnapshot.Leaf leaf = scope.snapshot().leaves().get(at);
            PostingsEnum titles = titlePostings.of(at, new BytesRef(term));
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
        float weight = groupIdf(Unit.TITLES, List.of(term));
        for (int group = 0; group < groups.length; group++) {
            if (groupCounts[group] > 0) {
                this.titles[group] += weight * Bm25.saturated(groupCounts[group], 1);
            }
        }
    }

    private float groupIdf(Unit unit, List<String> words) {
        int here = 0;
        for (int count : groupCounts) {
            here += Math.min(count, 1);
        }
        return Bm25.idf(documentFrequency(unit, words, here), whole.groups());
    }

    /** Adds the scores for a term or phrase, and returns its weight. */
    private float add(List<String> words, boolean isTerm) throws IOException {
        FixedBitSet matches = occurrences.inPassages(scope, words);
        matched.or(matches);
        int matching = documentFrequency(Unit.PASSAGES, words, matches.cardinality());
        float weight = Bm25.idf(matching, whole.passages());
        for (IndexSnapshot.Leaf leaf : scope.snapshot().leaves()) {
            int end = leaf.base() + leaf.segment().size();
            for (int from = leaf.base(); from < end; from += WINDOW) {
                addWindow(leaf, matches.intoArray(from, Math.min(from + WINDOW, end), 0, window), weight);
            }
        }
        absent += isTerm && matching == 0 ? weight : 0;
        float groupWeight = groupIdf(isTerm ? Unit.GROUPS_WITH_A_TERM : Unit.GROUPS_WITH_A_PHRASE, words);
        // A count of zero adds nothing. Without a test for it, the loop compiles to vector instructions.
        for (int group = 0; group < groups.length; group++) {
            groups[group] += groupWeight * Bm25.saturated(groupCounts[group], relativeGroupLengths[group]);
        }
        Arrays.fill(groupCounts, 0);
        return weight;
    }

    private void addWindow(IndexSnapshot.Leaf leaf, int size, float weight) {
        Segment segment = leaf.segment();
        for (int at = 0; at < size; at++) {
            int global = window[at];
            int doc = global - leaf.base();
            int count = occurrences.count(global);
            int group = scope.group(segment.session(doc));
            if (segment.isNote(doc)) {
                groupsWithNotes.set(group);
            } else {
                groupCounts[group] += count;
            }
            passages[global] += weight
                    * Bm25.saturated(count, segment.length(doc) / averageLength)
                    * (segment.roles(doc) == PieceRole.TOOL.bit() ? TOOL_WEIGHT : 1);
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

    /** Whether a group has a word of the query in a passage or a title. */
    boolean matches(int group) {
        return groups[group] > 0 || groupsWithNotes.get(group);
    }

    StrongPassages strong() {
        return strong;
    }

    float[] groups() {
        return groups;
    }

    MeanAndDeviation passageDistribution() {
        return passageDistribution;
    }

    MeanAndDeviation groupDistribution() {
        return MeanAndDeviation.of(groups, own.groups());
    }

    MeanAndDeviation titleDistribution() {
        return MeanAndDeviation.of(titles, own.groups());
    }

    float[] titles() {
        return titles;
    }

    /** The share of the terms' IDF that no passage has. */
    public double absentShare() {
        double all = weights.values().stream().mapToDouble(Float::doubleValue).sum();
        return all == 0 ? 0 : absent / all;
    }

    /** How many passages were searched, in all scopes together. */
    public int passageCount() {
        return whole.passages();
    }
}
