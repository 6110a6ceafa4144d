package rekal.index.lucene;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.ToDoubleFunction;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.Term;
import rekal.index.passage.PieceRole;

/** The inverse document frequency of a term, where the documents are the passages of a snapshot. */
public final class Idf implements ToDoubleFunction<String> {
    /**
     * Added to the number of passages. A small index cannot tell rare words from common ones, so there all count as
     * fairly rare.
     */
    private static final int PRIOR_PASSAGES = 400;

    private interface Frequency {
        int of(String term) throws IOException;
    }

    private final Frequency frequency;
    private final int passages;

    public Idf(IndexSnapshot snapshot) {
        this(snapshot::frequency, snapshot.passages().cardinality());
    }

    private Idf(Frequency frequency, int passages) {
        this.frequency = frequency;
        this.passages = passages + PRIOR_PASSAGES;
    }

    /** Among the notes alone, so that it is about the same for a teammate who has none of the talk. */
    public static Idf amongNotes(IndexSnapshot snapshot) throws IOException {
        String field = Documents.field(PieceRole.NOTE);
        IndexReader reader = snapshot.reader();
        return new Idf(term -> reader.docFreq(new Term(field, term)), reader.getDocCount(field));
    }

    @Override
    public double applyAsDouble(String term) {
        try {
            return Math.max(0, Math.log(passages / (frequency.of(term) + 2.0)));
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }
}
