package rekal.index.lucene;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.ToDoubleFunction;

/** The inverse document frequency of a term, where the documents are the passages of a snapshot. */
public final class Idf implements ToDoubleFunction<String> {
    /**
     * Added to the number of passages. A small index cannot tell rare words from common ones, so there all count as
     * fairly rare.
     */
    private static final int PRIOR_PASSAGES = 400;

    private final IndexSnapshot snapshot;
    private final int passages;

    public Idf(IndexSnapshot snapshot) {
        this.snapshot = snapshot;
        passages = snapshot.passages().cardinality() + PRIOR_PASSAGES;
    }

    @Override
    public double applyAsDouble(String term) {
        try {
            return Math.max(0, Math.log(passages / (snapshot.frequency(term) + 2.0)));
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }
}
