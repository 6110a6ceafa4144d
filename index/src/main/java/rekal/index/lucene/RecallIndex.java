package rekal.index.lucene;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.lucene.document.BinaryDocValuesField;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.Term;
import org.apache.lucene.util.BytesRef;
import rekal.capture.ledger.StoredSession;
import rekal.capture.session.Hashes;
import rekal.index.passage.ErrorFix;

/** What an agent's hook looks up in a snapshot. Sessions are named by their numbers. */
public record RecallIndex(IndexSnapshot snapshot) {
    private static final String SIGNATURE = "mended";
    private static final String FIXES = "mends";
    private static final String NATIVE_ID = "native";
    private static final Term SYNCED = new Term("origin", "sync");

    /** Adds the fields that these lookups need to a session's document. */
    static void describe(StoredSession session, boolean synced, List<ErrorFix> fixes, Document document) {
        document.add(new StringField(NATIVE_ID, Long.toHexString(Hashes.text(session.nativeId())), Field.Store.NO));
        if (synced) {
            document.add(new StringField(SYNCED.field(), SYNCED.text(), Field.Store.NO));
        }
        fixes.forEach(fix -> document.add(
                new StringField(SIGNATURE, Long.toHexString(fix.signature().orElseThrow()), Field.Store.NO)));
        document.add(new BinaryDocValuesField(FIXES, new BytesRef(ErrorFixCodec.write(fixes))));
    }

    /** The fixes of the errors that have a signature, by session. */
    public Map<Integer, List<ErrorFix>> fixesOf(long signature) throws IOException {
        Map<Integer, List<ErrorFix>> found = new HashMap<>();
        for (int session : snapshot.sessionsWith(new Term(SIGNATURE, Long.toHexString(signature)))) {
            int document = snapshot.families().document(session);
            IndexSnapshot.Leaf leaf = snapshot.leafOf(document);
            BinaryDocValues fixes = leaf.reader().getBinaryDocValues(FIXES);
            if (fixes.advanceExact(document - leaf.base())) {
                found.put(
                        session,
                        ErrorFixCodec.read(fixes.binaryValue()).stream()
                                .filter(fix -> fix.signature().orElseThrow() == signature)
                                .toList());
            }
        }
        return found;
    }

    /** The sessions whose agent gave them this id. */
    public Set<Integer> named(String nativeId) throws IOException {
        return snapshot.sessionsWith(new Term(NATIVE_ID, Long.toHexString(Hashes.text(nativeId))));
    }

    /** The sessions that came from another clone, and have not gone on in this one. */
    public Set<Integer> synced() throws IOException {
        return snapshot.sessionsWith(SYNCED);
    }

    public boolean isSynced(int session) throws IOException {
        int own = snapshot.families().document(session);
        return !snapshot.documentsWith(SYNCED, document -> document == own, 1).isEmpty();
    }
}
