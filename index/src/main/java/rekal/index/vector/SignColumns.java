package rekal.index.vector;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * The sign bits of a file's vectors, stored by dimension: a column has one bit for each slot. So a query reads only the
 * dimensions that it cares about, and each operation on a word serves 64 vectors.
 *
 * <p>Safe for many threads once it is filled. A {@link #grownTo grown} copy shares the columns, but sets only the bits of later
 * slots.
 */
final class SignColumns {
    /** Columns are cut into blocks of so many words. A block's counts stay in the processor's cache, and growth copies nothing. */
    static final int BLOCK_WORDS = 512;

    /** So many slots are added at a time, which is one line of the processor's cache in each column. */
    static final int BATCH = 512;

    private final int dimensions;
    private final int slots;

    /** A block is one array, column after column. Thousands of small ones would flood the collector's survivor space. */
    private final long[][] blocks;

    /** How many vectors are positive in each dimension. */
    private final int[] positive;

    private int vectors;

    SignColumns(int dimensions) {
        this(dimensions, 0, new long[0][], new int[dimensions], 0);
    }

    private SignColumns(int dimensions, int slots, long[][] blocks, int[] positive, int vectors) {
        this.dimensions = dimensions;
        this.slots = slots;
        this.blocks = blocks;
        this.positive = positive;
        this.vectors = vectors;
    }

    /** A copy with room for more slots, which are still to be {@link #add added}. */
    SignColumns grownTo(int total) {
        long[][] more = Arrays.copyOf(blocks, Math.ceilDiv(total, BLOCK_WORDS * Long.SIZE));
        for (int block = blocks.length; block < more.length; block++) {
            more[block] = new long[dimensions * BLOCK_WORDS];
        }
        return new SignColumns(dimensions, total, more, positive.clone(), vectors);
    }

    /**
     * Adds some vectors of one batch.
     *
     * @param start the batch's first slot, a multiple of {@link #BATCH}
     * @param signs by the word of a vector's signs, then by the slot's place in the batch. It is overwritten
     */
    void add(int start, long[][] signs, int count) {
        for (long[] rows : signs) {
            for (int from = 0; from < BATCH; from += Long.SIZE) {
                transpose(rows, from);
            }
        }
        int first = start / Long.SIZE;
        long[] block = blocks[first / BLOCK_WORDS];
        for (int dimension = 0; dimension < dimensions; dimension++) {
            for (int word = 0; word < BATCH / Long.SIZE; word++) {
                long bits = signs[dimension / Long.SIZE][word * Long.SIZE + dimension % Long.SIZE];
                block[dimension * BLOCK_WORDS + first % BLOCK_WORDS + word] |= bits;
                positive[dimension] += Long.bitCount(bits);
            }
        }
        vectors += count;
    }

    /** Mirrors a square of 64 by 64 bits on its diagonal, by swapping ever smaller quarters (Hacker's Delight, 7-3). */
    private static void transpose(long[] rows, int from) {
        long mask = 0xFFFF_FFFFL;
        for (int width = Integer.SIZE; width > 0; width /= 2, mask ^= mask << width) {
            for (int row = from; row < from + Long.SIZE; row = (row + width + 1) & ~width) {
                long differing = ((rows[row] >>> width) ^ rows[row + width]) & mask;
                rows[row] ^= differing << width;
                rows[row + width] ^= differing;
            }
        }
    }

    /**
     * The dimensions whose signs tell most about the cosine with a query. A dimension adds to the cosine in proportion to the
     * query's value there, and its sign tells nothing if all vectors have the same.
     */
    int[] mostTelling(float[] query, int most) {
        if (most >= dimensions) {
            return IntStream.range(0, dimensions).toArray();
        }
        double[] weights = new double[dimensions];
        Arrays.setAll(weights, at -> Math.abs(query[at]) * Math.sqrt((double) positive[at] * (vectors - positive[at])));
        return IntStream.range(0, dimensions)
                .boxed()
                .sorted(Comparator.comparingDouble(dimension -> -weights[dimension]))
                .limit(most)
                .mapToInt(Integer::intValue)
                .sorted()
                .toArray();
    }

    int slots() {
        return slots;
    }

    /** Fills an array with the start of one block of a dimension's column. */
    void read(int block, int dimension, long[] into) {
        System.arraycopy(blocks[block], dimension * BLOCK_WORDS, into, 0, into.length);
    }
}
