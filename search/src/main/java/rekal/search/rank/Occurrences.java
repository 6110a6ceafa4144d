package rekal.search.rank;

import java.io.IOException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.search.DocAndFloatFeatureBuffer;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import rekal.index.lucene.Documents;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.passage.PieceRole;

/** How often a term or a phrase occurs in each document, in all its roles together. One instance serves term after term. */
final class Occurrences {
    private final IndexSnapshot snapshot;
    private final FixedBitSet documents;
    /** Bytes, so that the counts of a million documents stay in the processor's cache. */
    private final byte[] counts;

    private final Map<PieceRole, FieldPostings> fields = new EnumMap<>(PieceRole.class);
    private final DocAndFloatFeatureBuffer block = new DocAndFloatFeatureBuffer();

    Occurrences(IndexSnapshot snapshot) {
        this.snapshot = snapshot;
        documents = new FixedBitSet(snapshot.passages().length());
        counts = new byte[documents.length()];
    }

    /** The passages of a scope that have a term or phrase. The next call overwrites the result. */
    FixedBitSet inPassages(Scope scope, List<String> words) throws IOException {
        return inRoles(scope, scope.roles(), words);
    }

    /** As {@link #inPassages}, counting only what some of the scope's roles said. */
    FixedBitSet inRoles(Scope scope, List<PieceRole> roles, List<String> words) throws IOException {
        documents.clear();
        Arrays.fill(counts, (byte) 0);
        for (PieceRole role : roles) {
            if (words.size() == 1) {
                addTerm(
                        fields.computeIfAbsent(role, _ -> new FieldPostings(snapshot, Documents.field(role))),
                        new BytesRef(words.getFirst()));
            } else {
                addPhrase(new PhraseQuery(Documents.field(role), words.toArray(String[]::new)));
            }
        }
        documents.and(scope.passages());
        return documents;
    }

    /** As {@link #inPassages}, with the passages that a phrase runs into from the one before. */
    FixedBitSet acrossSeams(Scope scope, List<String> words) throws IOException {
        inPassages(scope, words);
        for (PieceRole role : words.size() == 1 ? List.<PieceRole>of() : scope.roles()) {
            addPhrase(new PhraseQuery(Documents.seamField(role), words.toArray(String[]::new)));
        }
        documents.and(scope.passages());
        return documents;
    }

    int count(int global) {
        return counts[global];
    }

    private void addTerm(FieldPostings field, BytesRef term) throws IOException {
        for (int at = 0; at < snapshot.leaves().size(); at++) {
            IndexSnapshot.Leaf leaf = snapshot.leaves().get(at);
            PostingsEnum postings = field.of(at, term);
            if (postings != null) {
                postings.nextDoc();
                while (postings.docID() != DocIdSetIterator.NO_MORE_DOCS) {
                    postings.nextPostings(leaf.segment().size(), block);
                    addBlock(leaf.base());
                }
            }
        }
    }

    private void addBlock(int base) {
        for (int at = 0; at < block.size; at++) {
            add(base + block.docs[at], (int) block.features[at]);
        }
    }

    private void addPhrase(PhraseQuery phrase) throws IOException {
        IndexSearcher searcher = snapshot.searcher();
        Weight weight = searcher.createWeight(phrase, ScoreMode.COMPLETE_NO_SCORES, 1);
        for (LeafReaderContext context : searcher.getLeafContexts()) {
            Scorer scorer = weight.scorer(context);
            DocIdSetIterator docs = scorer == null ? DocIdSetIterator.empty() : scorer.iterator();
            while (docs.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
                add(context.docBase + docs.docID(), 1);
            }
        }
    }

    private void add(int global, int count) {
        documents.set(global);
        counts[global] = (byte) Math.min(Byte.MAX_VALUE, counts[global] + count);
    }
}
