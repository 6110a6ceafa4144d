package rekal.search.rank;

/** The two factors of BM25, with the parameters of Lucene's {@code BM25Similarity}. */
final class Bm25 {
    private static final float K1 = 1.2f;
    private static final float B = 0.75f;

    private Bm25() {}

    static float idf(int matching, int all) {
        return (float) Math.log(1 + (all - matching + 0.5) / (matching + 0.5));
    }

    static float saturated(int count, float relativeLength) {
        return count / (count + K1 * (1 - B + B * relativeLength));
    }
}
