package rekal.index.lucene;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.MultiTerms;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.ReaderUtil;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.store.Directory;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.IOUtils;
import rekal.capture.ledger.CodeChanges;
import rekal.capture.ledger.StoredSession;
import rekal.index.passage.Piece;
import rekal.index.passage.PieceRole;

/**
 * An immutable view of the index. Documents are numbered as in its reader, and sessions by {@link
 * StoredSession#number}.
 *
 * <p>Safe for many threads. A caller that {@link #retain retains} it can read it until it calls {@link #release}, even
 * if the snapshot has been closed meanwhile.
 */
public final class IndexSnapshot implements Closeable {
    /** A segment within this snapshot; its documents are numbered from {@code base}. */
    public record Leaf(LeafReader reader, Segment segment, int base) {
        /**
         * The first document of a set that is in this segment and not before {@code global}; else {@code NO_MORE_DOCS}.
         */
        public int next(FixedBitSet documents, int global) {
            int end = base + segment.size();
            return global < end ? documents.nextSetBit(global, end) : DocIdSetIterator.NO_MORE_DOCS;
        }
    }

    /** Takes a document: its segment, its number in the segment, and its number in the snapshot. */
    public interface Visitor {
        void visit(Segment segment, int doc, int global);
    }

    private static final int REMEMBERED_TERMS = 10_000;
    private static final int REMEMBERED_SESSIONS = 500;

    private final Map<String, Integer> frequencies = new ConcurrentHashMap<>();
    private final Map<Integer, Documents.Entry> entries = new ConcurrentHashMap<>();
    private final Directory directory;
    private final DirectoryReader reader;
    private final List<Leaf> leaves = new ArrayList<>();
    private final Map<Object, Segment> segments = new HashMap<>();
    private final FixedBitSet passages;
    private final Families families;
    private final long[] lengths;

    private IndexSnapshot(Directory directory, DirectoryReader reader, Map<Object, Segment> loaded) throws IOException {
        this.directory = directory;
        this.reader = reader;
        if (!Documents.FORMAT.equals(reader.getIndexCommit().getUserData().get("format"))) {
            throw new IOException("the index is of another version");
        }
        passages = new FixedBitSet(reader.maxDoc());
        Families.Builder sessions = new Families.Builder();
        long[] characters = new long[0];
        for (LeafReaderContext context : reader.leaves()) {
            Object core = context.reader().getCoreCacheHelper().getKey();
            Segment segment = loaded.containsKey(core) ? loaded.get(core) : new Segment(context.reader());
            segments.put(core, segment);
            leaves.add(new Leaf(context.reader(), segment, context.docBase));
            Bits live = context.reader().getLiveDocs();
            for (int doc = 0; doc < segment.size(); doc++) {
                if (live != null && !live.get(doc)) {
                    continue;
                }
                if (segment.roles(doc) == 0) {
                    sessions.add(segment, doc, context.docBase);
                } else {
                    passages.set(context.docBase + doc);
                    characters = ArrayUtil.grow(characters, segment.session(doc) + 1);
                    characters[segment.session(doc)] += segment.lengthInSession(doc);
                }
            }
        }
        families = sessions.build();
        lengths = Arrays.copyOf(characters, families.size());
    }

    public static IndexSnapshot open(IndexFolder folder) throws IOException {
        if (!Files.isDirectory(folder.store().index())) {
            throw new NoSuchFileException(folder.store().index().toString());
        }
        Directory directory = folder.open();
        DirectoryReader reader = null;
        try {
            reader = DirectoryReader.open(directory);
            return new IndexSnapshot(directory, reader, Map.of());
        } catch (IOException | RuntimeException failure) {
            IOUtils.closeWhileHandlingException(reader, directory);
            throw failure;
        }
    }

    /** The newest state, which shares the unchanged segments. If it is not this snapshot, this one is closed. */
    public IndexSnapshot refreshed() throws IOException {
        DirectoryReader newer = DirectoryReader.openIfChanged(reader);
        if (newer == null) {
            // Lucene compares only a version counter, and an index that was deleted and rebuilt may have the same.
            if (!SegmentInfos.readLatestCommit(directory)
                    .getUserData()
                    .equals(reader.getIndexCommit().getUserData())) {
                throw new IOException("the index was replaced");
            }
            return this;
        }
        try {
            IndexSnapshot snapshot = new IndexSnapshot(directory, newer, segments);
            reader.close();
            return snapshot;
        } catch (IOException | RuntimeException failure) {
            IOUtils.closeWhileHandlingException(newer);
            throw failure;
        }
    }

    public IndexSnapshot retain() {
        reader.incRef();
        return this;
    }

    public void release() throws IOException {
        reader.decRef();
    }

    public IndexReader reader() {
        return reader;
    }

    public List<Leaf> leaves() {
        return leaves;
    }

    public Leaf leafOf(int doc) {
        return leaves.get(ReaderUtil.subIndex(doc, reader.leaves()));
    }

    /** The number of the session that a document belongs to. */
    public int sessionOf(int doc) {
        Leaf leaf = leafOf(doc);
        return leaf.segment().session(doc - leaf.base());
    }

    public boolean isNote(int doc) {
        Leaf leaf = leafOf(doc);
        return leaf.segment().isNote(doc - leaf.base());
    }

    /** Visits the documents of a set, in order. */
    public void forEach(FixedBitSet documents, Visitor visitor) {
        for (Leaf leaf : leaves) {
            for (int global = leaf.next(documents, leaf.base());
                    global != DocIdSetIterator.NO_MORE_DOCS;
                    global = leaf.next(documents, global + 1)) {
                visitor.visit(leaf.segment(), global - leaf.base(), global);
            }
        }
    }

    /** A searcher without Lucene's query cache, which is shared by the whole JVM. */
    public IndexSearcher searcher() {
        IndexSearcher searcher = new IndexSearcher(reader);
        searcher.setQueryCache(null);
        return searcher;
    }

    /** The documents that are passages: of turns, of tool calls, or of one note. Not to be changed. */
    public FixedBitSet passages() {
        return passages;
    }

    /** The characters in a session's passages, without its notes. */
    public long length(int session) {
        return lengths[session];
    }

    public Families families() {
        return families;
    }

    public List<Piece> pieces(int doc) throws IOException {
        return Documents.pieces(reader.storedFields().document(doc));
    }

    /** Up to {@code most} of the passages that have a term in any field. */
    public List<Integer> somePassagesWith(String term, int most) throws IOException {
        List<Integer> found = new ArrayList<>();
        for (PieceRole role : PieceRole.values()) {
            found.addAll(documentsWith(new Term(Documents.field(role), term), passages::get, most - found.size()));
        }
        return found;
    }

    /** The first {@code most} accepted documents that have a term. The test must reject deleted documents. */
    List<Integer> documentsWith(Term term, IntPredicate accepted, int most) throws IOException {
        List<Integer> found = new ArrayList<>();
        PostingsEnum docs = MultiTerms.getTermPostingsEnum(reader, term.field(), term.bytes(), PostingsEnum.NONE);
        while (docs != null && found.size() < most && docs.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
            if (accepted.test(docs.docID())) {
                found.add(docs.docID());
            }
        }
        return found;
    }

    public StoredSession session(int number) throws IOException {
        return entry(number).session();
    }

    Documents.Entry entry(int number) throws IOException {
        Documents.Entry entry = entries.get(number);
        if (entry == null) {
            if (entries.size() >= REMEMBERED_SESSIONS) {
                entries.clear();
            }
            entry = Documents.entry(reader.storedFields().document(families.document(number)));
            entries.put(number, entry);
        }
        return entry;
    }

    /**
     * The document frequency of a term among passages of turns. It includes deleted passages until their segment is
     * merged.
     */
    public int frequency(String term) throws IOException {
        Integer known = frequencies.get(term);
        if (known != null) {
            return known;
        }
        int count = 0;
        for (PieceRole role : PieceRole.values()) {
            count += PieceRole.areTurns(role.bit()) ? reader.docFreq(new Term(Documents.field(role), term)) : 0;
        }
        if (frequencies.size() < REMEMBERED_TERMS) {
            frequencies.put(term, count);
        }
        return count;
    }

    /** The first session of a group, with the work of the others, its subagents, added to it. */
    public StoredSession family(List<Integer> group) throws IOException {
        List<StoredSession> subagents = new ArrayList<>();
        for (int number : group.subList(1, group.size())) {
            subagents.add(session(number));
        }
        return session(group.getFirst()).including(subagents);
    }

    /** The hash of a session's id. */
    public long key(int number) {
        Leaf leaf = leafOf(families.document(number));
        return leaf.segment().key(families.document(number) - leaf.base());
    }

    public CodeChanges work(int number) throws IOException {
        Leaf leaf = leafOf(families.document(number));
        return leaf.segment().work(leaf.reader(), families.document(number) - leaf.base());
    }

    /** Names the state of the ledger that this snapshot reflects. Never empty. */
    public String version() throws IOException {
        return "ledger " + reader.getIndexCommit().getUserData().get("ledger");
    }

    /** The sessions whose own document has a term. */
    Set<Integer> sessionsWith(Term term) throws IOException {
        IntPredicate isCurrent = doc -> families.document(sessionOf(doc)) == doc;
        return documentsWith(term, isCurrent, Integer.MAX_VALUE).stream()
                .map(this::sessionOf)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The number of the session with an id. Empty if it is not indexed yet. */
    public Optional<Integer> numberOf(String sessionId) throws IOException {
        return sessionsWith(Documents.sessionId(sessionId)).stream().findFirst();
    }

    /** The sessions that have a value of a facet which passes a test. */
    public FixedBitSet sessionsWith(Facet facet, Predicate<String> accepted) throws IOException {
        FixedBitSet sessions = new FixedBitSet(families.size());
        for (Leaf leaf : leaves) {
            TermsEnum values = Terms.getTerms(leaf.reader(), facet.field()).iterator();
            for (BytesRef value = values.next(); value != null; value = values.next()) {
                if (!accepted.test(value.utf8ToString())) {
                    continue;
                }
                PostingsEnum docs = values.postings(null, PostingsEnum.NONE);
                for (int doc = docs.nextDoc(); doc != DocIdSetIterator.NO_MORE_DOCS; doc = docs.nextDoc()) {
                    int session = leaf.segment().session(doc);
                    if (families.document(session) == leaf.base() + doc) {
                        sessions.set(session);
                    }
                }
            }
        }
        return sessions;
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(reader, directory);
    }
}
