package rekal.index.lucene;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import org.apache.lucene.document.BinaryDocValuesField;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.SegmentReader;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.util.BytesRef;
import rekal.capture.ledger.CodeChanges;
import rekal.index.passage.PieceRole;

/**
 * The doc values of one Lucene segment, loaded into arrays. They never change, so later snapshots share them.
 *
 * <p>For a passage: its session's number, its roles, its length, the key of its vector, and its first and last time.
 * For a session, which has no roles: its number, the keys of its id and of its parent's, and when it ended.
 */
public final class Segment {
    /** The key of a passage that gets no vector. */
    public static final long NO_KEY = 0;

    private static final int BYTES = 4 + 1 + 2 + 3 * 8;
    /** Up to this size a segment's checksums are verified when it is loaded, which takes a few milliseconds. */
    private static final int VERIFIED_DOCUMENTS = 50_000;

    /** Whoever asks for the work of more sessions than this wants that of all, which one pass reads sooner. */
    private static final int SINGLE_READS = 100;

    private final int[] sessions;
    private final byte[] roles;
    private final short[] lengths;
    private final long[] keys;
    private final long[] firsts;
    private final long[] lasts;
    private final Map<Integer, CodeChanges> works = new HashMap<>();

    Segment(LeafReader reader) throws IOException {
        int size = reader.maxDoc();
        if (size <= VERIFIED_DOCUMENTS) {
            IndexFolder.verify((SegmentReader) reader);
        }
        sessions = new int[size];
        roles = new byte[size];
        lengths = new short[size];
        keys = new long[size];
        firsts = new long[size];
        lasts = new long[size];
        BinaryDocValues values = DocValues.getBinary(reader, Documents.NUMBERS);
        ByteArrayDataInput numbers = new ByteArrayDataInput();
        for (int doc = values.nextDoc(); doc != DocIdSetIterator.NO_MORE_DOCS; doc = values.nextDoc()) {
            BytesRef bytes = values.binaryValue();
            numbers.reset(bytes.bytes, bytes.offset, bytes.length);
            sessions[doc] = numbers.readInt();
            roles[doc] = numbers.readByte();
            lengths[doc] = numbers.readShort();
            keys[doc] = numbers.readLong();
            firsts[doc] = numbers.readLong();
            lasts[doc] = numbers.readLong();
        }
    }

    static BinaryDocValuesField numbers(int session, int roles, int length, long key, long first, long last) {
        ByteBuffer bytes = ByteBuffer.allocate(BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(session)
                .put((byte) roles)
                .putShort((short) Math.min(length, Short.MAX_VALUE))
                .putLong(key)
                .putLong(first)
                .putLong(last);
        return new BinaryDocValuesField(Documents.NUMBERS, new BytesRef(bytes.array()));
    }

    /** What a session did to the code. It is read when it is first asked for. */
    synchronized CodeChanges work(LeafReader reader, int doc) throws IOException {
        if (works.size() == SINGLE_READS && !works.containsKey(doc)) {
            readAllWork(reader);
        }
        CodeChanges work = works.get(doc);
        if (work == null) {
            BinaryDocValues values = DocValues.getBinary(reader, Documents.WORK);
            if (!values.advanceExact(doc)) {
                throw new IOException("the index lacks a session's edits");
            }
            work = WorkCodec.read(values.binaryValue());
            works.put(doc, work);
        }
        return work;
    }

    private void readAllWork(LeafReader reader) throws IOException {
        BinaryDocValues values = DocValues.getBinary(reader, Documents.WORK);
        for (int doc = values.nextDoc(); doc != DocIdSetIterator.NO_MORE_DOCS; doc = values.nextDoc()) {
            if (!works.containsKey(doc)) {
                works.put(doc, WorkCodec.read(values.binaryValue()));
            }
        }
    }

    public int size() {
        return sessions.length;
    }

    public int session(int doc) {
        return sessions[doc];
    }

    /** The bits of a passage's roles; zero for a session's document. */
    public int roles(int doc) {
        return roles[doc];
    }

    public boolean isNote(int doc) {
        return roles[doc] == PieceRole.NOTE.bit();
    }

    public int length(int doc) {
        return lengths[doc];
    }

    /** What a passage adds to the length of its session. A note adds nothing, since it repeats what was said. */
    public int lengthInSession(int doc) {
        return isNote(doc) ? 0 : lengths[doc];
    }

    public long key(int doc) {
        return keys[doc];
    }

    public long first(int doc) {
        return firsts[doc];
    }

    public long last(int doc) {
        return lasts[doc];
    }

    public boolean wantsVector(int doc) {
        return roles[doc] != 0 && keys[doc] != NO_KEY;
    }
}
