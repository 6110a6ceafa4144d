package rekal.search.rank;

import java.io.IOException;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.Bits;
import rekal.index.lucene.Documents;
import rekal.index.lucene.Segment;
import rekal.index.lucene.Snapshot;
import rekal.index.passage.Voice;

/** Finds a term or a phrase in the passages of a scope. */
final class Occurrences {
    /** Hears of a passage once for each of its voices that has the words. */
    interface Visitor {
        void visit(Segment segment, int doc, int global, int count);
    }

    private Occurrences() {}

    static void of(Scope scope, List<String> words, Visitor visitor) throws IOException {
        for (Voice voice : scope.voices()) {
            if (words.size() == 1) {
                term(scope.snapshot(), new Term(Documents.field(voice), words.getFirst()), scope.passages(), visitor);
            } else {
                phrase(scope, new PhraseQuery(Documents.field(voice), words.toArray(String[]::new)), visitor);
            }
        }
    }

    static void term(Snapshot snapshot, Term term, Bits accepted, Visitor visitor) throws IOException {
        for (Snapshot.Leaf leaf : snapshot.leaves()) {
            PostingsEnum docs = leaf.reader().postings(term, PostingsEnum.FREQS);
            while (docs != null && docs.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
                if (accepted.get(leaf.base() + docs.docID())) {
                    visitor.visit(leaf.segment(), docs.docID(), leaf.base() + docs.docID(), docs.freq());
                }
            }
        }
    }

    private static void phrase(Scope scope, PhraseQuery phrase, Visitor visitor) throws IOException {
        IndexSearcher searcher = new IndexSearcher(scope.snapshot().reader());
        searcher.setQueryCache(null);
        Weight weight = searcher.createWeight(phrase, ScoreMode.COMPLETE_NO_SCORES, 1);
        for (LeafReaderContext context : searcher.getLeafContexts()) {
            Scorer scorer = weight.scorer(context);
            Segment segment = scope.snapshot().leaves().get(context.ord).segment();
            DocIdSetIterator docs = scorer == null ? DocIdSetIterator.empty() : scorer.iterator();
            while (docs.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
                if (scope.passages().get(context.docBase + docs.docID())) {
                    visitor.visit(segment, docs.docID(), context.docBase + docs.docID(), 1);
                }
            }
        }
    }
}
