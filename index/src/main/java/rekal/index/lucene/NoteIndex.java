package rekal.index.lucene;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.lucene.document.BinaryDocValuesField;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.Term;
import org.apache.lucene.util.BytesRef;
import rekal.capture.ledger.StoredNote;

/**
 * The notes in a snapshot. Each lies in the document of its family's first session, which is named by its number. Its text is also a
 * passage, so that search finds it.
 */
public record NoteIndex(IndexSnapshot snapshot) {
    private static final String NOTES = "notes";
    private static final String LINE = "note.line";
    private static final String REPLACES = "note.replaces";
    private static final Term ANY = new Term(NOTES + ".any", "");

    static void describe(List<StoredNote> notes, Document document) throws IOException {
        if (notes.isEmpty()) {
            return;
        }
        document.add(new BinaryDocValuesField(NOTES, new BytesRef(NoteCodec.write(notes))));
        document.add(new StringField(ANY.field(), ANY.text(), Field.Store.NO));
        notes.stream()
                .flatMap(note -> note.lines().stream())
                .flatMapToLong(lines -> Arrays.stream(lines.hashes()))
                .distinct()
                .forEach(hash -> document.add(new StringField(LINE, Long.toHexString(hash), Field.Store.NO)));
        notes.stream()
                .flatMap(note -> note.replaces().stream())
                .forEach(number -> document.add(new StringField(REPLACES, Long.toHexString(number), Field.Store.NO)));
    }

    /** In the order in which they were written. */
    public List<StoredNote> of(int session) throws IOException {
        int document = snapshot.families().document(session);
        IndexSnapshot.Leaf leaf = snapshot.leafOf(document);
        BinaryDocValues notes = leaf.reader().getBinaryDocValues(NOTES);
        return notes != null && notes.advanceExact(document - leaf.base())
                ? NoteCodec.read(notes.binaryValue())
                : List.of();
    }

    /** The note whose passage a document is. */
    public StoredNote at(int document) throws IOException {
        return of(snapshot.sessionOf(document))
                .get(snapshot.pieces(document).getFirst().part());
    }

    /** The sessions that have any note. */
    public Set<Integer> sessions() throws IOException {
        return snapshot.sessionsWith(ANY);
    }

    /** Whether the writer of a later note said that it replaces this one. */
    public boolean isReplaced(StoredNote note) throws IOException {
        return !snapshot.sessionsWith(new Term(REPLACES, Long.toHexString(note.number())))
                .isEmpty();
    }

    /** The sessions that have a note on a line with this hash, in any file. */
    public Set<Integer> sessionsOn(long line) throws IOException {
        return snapshot.sessionsWith(new Term(LINE, Long.toHexString(line)));
    }
}
