package rekal.search.rank;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;
import rekal.index.lucene.IndexSnapshot;

/**
 * Looks up term after term in one field, for one thread. It keeps each segment's cursors, since making them takes longer than
 * reading most terms.
 */
final class FieldPostings {
    private final IndexSnapshot snapshot;
    private final String field;
    private final Map<Integer, TermsEnum> terms = new HashMap<>();
    private final Map<Integer, PostingsEnum> postings = new HashMap<>();

    FieldPostings(IndexSnapshot snapshot, String field) {
        this.snapshot = snapshot;
        this.field = field;
    }

    /** A term's documents and counts in the leaf with that number, until the next call; null if there are none. */
    @Nullable
    PostingsEnum of(int leaf, BytesRef term) throws IOException {
        TermsEnum cursor = terms.get(leaf);
        if (cursor == null) {
            cursor = Terms.getTerms(snapshot.leaves().get(leaf).reader(), field).iterator();
            terms.put(leaf, cursor);
        }
        if (!cursor.seekExact(term)) {
            return null;
        }
        PostingsEnum found = cursor.postings(postings.get(leaf), PostingsEnum.FREQS);
        postings.put(leaf, found);
        return found;
    }
}
