package rekal.index.lucene;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.ToDoubleFunction;
import org.apiguardian.api.API;

/** How seldom the conversations of a snapshot use a term: the logarithm of their passages for each that has it. */
@API(status = INTERNAL)
public final class Idf implements ToDoubleFunction<String> {
    /** A few conversations cannot tell a rare word from a common one, so every word counts as fairly rare there. */
    private static final int LEAST_PASSAGES = 400;

    private final IndexSnapshot snapshot;
    private final int passages;

    public Idf(IndexSnapshot snapshot) {
        this.snapshot = snapshot;
        passages = snapshot.passages().cardinality() + LEAST_PASSAGES;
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
