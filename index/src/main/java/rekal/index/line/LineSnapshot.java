package rekal.index.line;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.MultiReader;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOUtils;
import org.apache.lucene.util.StringHelper;
import rekal.capture.RekalException;

/**
 * One state of the index of lines. It may have commits that no branch reaches any more. Safe for many threads. It is closed once by
 * whoever opened it, and once for each {@link #retain}.
 */
public final class LineSnapshot implements AutoCloseable {
    /** A line that more commits have changed is an idiom. */
    private static final int MOST_HITS = 20;

    /**
     * A commit, with the {@linkplain LineWeights weights} of the lines of {@link FileKind#CODE} that it added and removed.
     *
     * @param time the committer's, in epoch milliseconds
     */
    public record Commit(String sha, long time, float added, float removed) {}

    /** A commit that changed a line, in the file that was asked about or in another. */
    public record Hit(Commit commit, boolean inThatFile) {}

    private final IndexReader reader;
    private final Map<Integer, Commit> commits = new ConcurrentHashMap<>();
    private volatile boolean failed;

    LineSnapshot(IndexReader reader) {
        this.reader = reader;
    }

    public static LineSnapshot empty() {
        try {
            return new LineSnapshot(new MultiReader());
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    /** The commits that added a line. Of an idiom, only those that did so in the file. */
    public List<Hit> adding(String line, String path) {
        return hits(LineDocuments.ADDED, line, path);
    }

    /** The same for those that removed it. */
    public List<Hit> removing(String line, String path) {
        return hits(LineDocuments.REMOVED, line, path);
    }

    private List<Hit> hits(String field, String line, String path) {
        BytesRef own = LineDocuments.termOf(line, path);
        try {
            List<Hit> anywhere = withPrefix(field, LineDocuments.prefixOf(line), own);
            List<Hit> hits = anywhere.size() <= MOST_HITS ? anywhere : withPrefix(field, own, own);
            return hits.size() <= MOST_HITS ? hits : List.of();
        } catch (IOException | RuntimeException cause) {
            failed = true;
            throw new RekalException(
                    "cannot read the index of the commits' lines: " + RekalException.reason(cause)
                            + ". 'rekal index' rebuilds it.",
                    cause);
        }
    }

    /** It stops once there are too many. */
    private List<Hit> withPrefix(String field, BytesRef prefix, BytesRef own) throws IOException {
        List<Hit> hits = new ArrayList<>();
        for (LeafReaderContext leaf : reader.leaves()) {
            TermsEnum terms = Terms.getTerms(leaf.reader(), field).iterator();
            BytesRef term = terms.seekCeil(prefix) == TermsEnum.SeekStatus.END ? null : terms.term();
            for (; term != null && StringHelper.startsWith(term, prefix); term = terms.next()) {
                PostingsEnum postings = terms.postings(null, PostingsEnum.NONE);
                while (postings.nextDoc() != PostingsEnum.NO_MORE_DOCS) {
                    hits.add(new Hit(commitAt(leaf.docBase + postings.docID()), term.equals(own)));
                    if (hits.size() > MOST_HITS) {
                        return hits;
                    }
                }
            }
        }
        return hits;
    }

    private Commit commitAt(int document) throws IOException {
        Commit commit = commits.get(document);
        if (commit == null) {
            commit = LineDocuments.commitOf(reader.storedFields().document(document));
            commits.put(document, commit);
        }
        return commit;
    }

    /** How many commits it has. */
    public int size() {
        return reader.numDocs();
    }

    /** Those of some commits that it does not have, in their order. */
    List<String> lacks(List<String> shas) throws IOException {
        Set<String> lacked = new LinkedHashSet<>(shas);
        for (LeafReaderContext leaf : reader.leaves()) {
            TermsEnum terms = Terms.getTerms(leaf.reader(), LineDocuments.SHA).iterator();
            // A step to the next term costs less than a seek, so the shorter of the two lists is walked.
            if (leaf.reader().maxDoc() <= lacked.size()) {
                for (BytesRef term = terms.next(); term != null; term = terms.next()) {
                    lacked.remove(term.utf8ToString());
                }
            } else {
                for (String sha : List.copyOf(lacked)) {
                    if (terms.seekExact(new BytesRef(sha))) {
                        lacked.remove(sha);
                    }
                }
            }
        }
        return List.copyOf(lacked);
    }

    /** Whether a reading has failed, after which the index should be made anew. */
    public boolean hasFailed() {
        return failed;
    }

    public LineSnapshot retain() {
        reader.incRef();
        return this;
    }

    @Override
    public void close() {
        IOUtils.closeWhileHandlingException(reader::decRef);
    }
}
