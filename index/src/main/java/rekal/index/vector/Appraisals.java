package rekal.index.vector;

import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.lucene.internal.hppc.BitMixer;
import org.apache.lucene.internal.hppc.LongIntHashMap;
import rekal.index.lucene.Segment;
import rekal.index.passage.Piece;

/** What each passage's vector is worth, by its {@link #key}. They are kept while a backlog lasts, so that each is read once. Safe for many threads. */
public final class Appraisals {
    static final int UNKNOWN = -1;

    /** Raise it when the rules of worth change, so that what they left out is appraised again. */
    private static final int RULES = 1;

    private final ToIntFunction<List<Piece>> worth;
    private LongIntHashMap known = new LongIntHashMap();

    /** The greatest {@code worth} is embedded first, and zero never. */
    public Appraisals(ToIntFunction<List<Piece>> worth) {
        this.worth = worth;
    }

    /**
     * Stands for a passage's text in its roles, since the same words may be a prompt in one place and narration in another. A record with
     * this key in the file of vectors says that the passage was left out. An earlier release never looks it up.
     */
    static long key(Segment segment, int doc) {
        return segment.key(doc) ^ BitMixer.mix64(((long) RULES << Integer.SIZE) + segment.roles(doc));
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
