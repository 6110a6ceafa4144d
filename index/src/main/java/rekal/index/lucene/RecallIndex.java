package rekal.index.lucene;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.lucene.document.BinaryDocValuesField;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.MultiTerms;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.BytesRef;
import org.apiguardian.api.API;
import rekal.capture.ledger.StoredSession;
import rekal.capture.session.Hashes;
import rekal.index.passage.ErrorFix;

/** What an agent's hook looks up in a snapshot. Sessions are named by their numbers. */
@API(status = INTERNAL)
public record RecallIndex(IndexSnapshot snapshot) {
    private static final String SIGNATURE = "mended";
    private static final String MENDS = "mends";
    private static final String NATIVE_ID = "native";
    private static final Term SYNCED = new Term("origin", "sync");

    /** Adds to a session's own document. */
    static void describe(StoredSession session, boolean synced, List<ErrorFix> mends, Document document) {
        document.add(new StringField(NATIVE_ID, Long.toHexString(Hashes.text(session.nativeId())), Field.Store.NO));
        if (synced) {
            document.add(new StringField(SYNCED.field(), SYNCED.text(), Field.Store.NO));
        }
        mends.forEach(mend -> document.add(
                new StringField(SIGNATURE, Long.toHexString(mend.signature().orElseThrow()), Field.Store.NO)));
        document.add(new BinaryDocValuesField(MENDS, new BytesRef(ErrorFixCodec.write(mends))));
    }

    /** By session, the mends of failures with a signature. */
    public Map<Integer, List<ErrorFix>> mendsOf(long signature) throws IOException {
        Map<Integer, List<ErrorFix>> found = new HashMap<>();
        for (int session : sessionsWith(new Term(SIGNATURE, Long.toHexString(signature)))) {
            int document = snapshot.families().document(session);
            IndexSnapshot.Leaf leaf = snapshot.leafOf(document);
            BinaryDocValues mends = leaf.reader().getBinaryDocValues(MENDS);
            if (mends.advanceExact(document - leaf.base())) {
                found.put(
                        session,
                        ErrorFixCodec.read(mends.binaryValue()).stream()
                                .filter(mend -> mend.signature().orElseThrow() == signature)
                                .toList());
            }
        }
        return found;
    }

    /** The sessions that their agents know by an id. */
    public Set<Integer> named(String nativeId) throws IOException {
        return sessionsWith(new Term(NATIVE_ID, Long.toHexString(Hashes.text(nativeId))));
    }

    /** The sessions that came from another clone. */
    public Set<Integer> synced() throws IOException {
        return sessionsWith(SYNCED);
    }

    private Set<Integer> sessionsWith(Term term) throws IOException {
        Set<Integer> sessions = new TreeSet<>();
        PostingsEnum documents =
                MultiTerms.getTermPostingsEnum(snapshot.reader(), term.field(), term.bytes(), PostingsEnum.NONE);
        while (documents != null && documents.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
            IndexSnapshot.Leaf leaf = snapshot.leafOf(documents.docID());
            int session = leaf.segment().session(documents.docID() - leaf.base());
            if (snapshot.families().document(session) == documents.docID()) {
                sessions.add(session);
            }
        }
        return sessions;
    }
}
