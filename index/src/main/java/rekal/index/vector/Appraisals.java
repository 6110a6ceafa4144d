package rekal.index.vector;

import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.lucene.internal.hppc.LongIntHashMap;
import rekal.index.passage.Piece;

/** What each passage's vector is worth, by its key. They are kept while a backlog lasts, so that each is read once. Safe for many threads. */
public final class Appraisals {
    static final int UNKNOWN = -1;

    private final ToIntFunction<List<Piece>> worth;
    private LongIntHashMap known = new LongIntHashMap();

    /** The greatest {@code worth} is embedded first, and zero never. */
    public Appraisals(ToIntFunction<List<Piece>> worth) {
        this.worth = worth;
    }

    synchronized int of(long key) {
        return known.getOrDefault(key, UNKNOWN);
    }

    void add(long key, List<Piece> pieces) {
        int found = worth.applyAsInt(pieces);
        synchronized (this) {
            known.put(key, found);
        }
    }

    public synchronized void clear() {
        known = new LongIntHashMap();
    }
}
