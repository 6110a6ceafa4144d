package rekal.index.vector;

import static rekal.index.vector.SignColumns.BLOCK_WORDS;

import java.util.Arrays;
import org.apache.lucene.util.FixedBitSet;

/**
 * In how many of some dimensions each vector's sign differs from a query's. It is a rough measure, but a quick one.
 *
 * <p>The counts are <em>bit-sliced</em>: each of their binary digits is a set of slots. So they are added up and compared for 64
 * slots at a time.
 */
public final class HammingDistances {
    /** So many columns are added at once, which changes the three lowest digits and carries at most one into the next. */
    private static final int COLUMNS_AT_ONCE = 8;

    private static final int LOW_DIGITS = 3;

    /** By digit, the lowest first. */
    private final long[][] digits;

    HammingDistances(SignColumns signs, float[] query, int[] dimensions) {
        int words = FixedBitSet.bits2words(signs.slots());
        digits = new long[Math.max(LOW_DIGITS, Integer.SIZE - Integer.numberOfLeadingZeros(dimensions.length))][words];
        long[][] counts = new long[digits.length][Math.min(words, BLOCK_WORDS)];
        long[][] differing = new long[COLUMNS_AT_ONCE][Math.min(words, BLOCK_WORDS)];
        for (int from = 0; from < words; from += BLOCK_WORDS) {
            for (int at = 0; at < dimensions.length; at++) {
                long[] column = differing[at % COLUMNS_AT_ONCE];
                signs.read(from / BLOCK_WORDS, dimensions[at], column);
                if (query[dimensions[at]] > 0) {
                    invert(column);
                }
                if (at % COLUMNS_AT_ONCE == COLUMNS_AT_ONCE - 1 || at == dimensions.length - 1) {
                    add(differing, at % COLUMNS_AT_ONCE + 1, counts);
                }
            }
            for (int digit = 0; digit < digits.length; digit++) {
                System.arraycopy(counts[digit], 0, digits[digit], from, Math.min(BLOCK_WORDS, words - from));
                Arrays.fill(counts[digit], 0);
            }
        }
    }

    private static void invert(long[] column) {
        for (int word = 0; word < column.length; word++) {
            column[word] = ~column[word];
        }
    }

    /** Adds the first columns to the counts, in a tree of adders (Harley and Seal's). The columns are overwritten. */
    private static void add(long[][] columns, int used, long[][] counts) {
        for (int at = used; at < COLUMNS_AT_ONCE; at++) {
            Arrays.fill(columns[at], 0);
        }
        for (int digit = 0; digit < LOW_DIGITS; digit++) {
            for (int at = 0; at < COLUMNS_AT_ONCE; at += 2 << digit) {
                addTwo(counts[digit], columns[at], columns[at + (1 << digit)]);
            }
        }
        for (int digit = LOW_DIGITS; digit < counts.length; digit++) {
            addOne(counts[digit], columns[0]);
        }
    }

    /** Leaves the carry in {@code first}. Each loop is kept this small so that the JVM compiles it to vector instructions. */
    private static void addTwo(long[] digit, long[] first, long[] second) {
        for (int word = 0; word < digit.length; word++) {
            long one = first[word];
            long other = second[word];
            long before = digit[word];
            long odd = one ^ other;
            digit[word] = before ^ odd;
            first[word] = (one & other) | (before & odd);
        }
    }

    private static void addOne(long[] digit, long[] carry) {
        for (int word = 0; word < digit.length; word++) {
            long before = digit[word];
            long added = carry[word];
            digit[word] = before ^ added;
            carry[word] = before & added;
        }
    }

    public int of(int slot) {
        int distance = 0;
        for (int digit = 0; digit < digits.length; digit++) {
            distance |= (int) ((digits[digit][slot / Long.SIZE] >>> slot) & 1) << digit;
        }
        return distance;
    }

    /** The nearest {@code count} of some slots, and those that tie with the last. The highest digit decides first. */
    public FixedBitSet nearest(FixedBitSet among, int count) {
        FixedBitSet nearest = among.clone();
        long[] kept = nearest.getBits();
        long[] tied = kept.clone();
        int wanted = count;
        for (int digit = digits.length - 1; digit >= 0; digit--) {
            int lower = countWithout(tied, digits[digit]);
            if (lower >= wanted) {
                dropHigher(kept, tied, digits[digit]);
            } else {
                wanted -= lower;
                retain(tied, digits[digit]);
            }
        }
        return nearest;
    }

    private static int countWithout(long[] tied, long[] digit) {
        int count = 0;
        for (int word = 0; word < tied.length; word++) {
            count += Long.bitCount(tied[word] & ~digit[word]);
        }
        return count;
    }

    private static void dropHigher(long[] kept, long[] tied, long[] digit) {
        for (int word = 0; word < tied.length; word++) {
            long higher = tied[word] & digit[word];
            kept[word] ^= higher;
            tied[word] ^= higher;
        }
    }

    private static void retain(long[] tied, long[] digit) {
        for (int word = 0; word < tied.length; word++) {
            tied[word] &= digit[word];
        }
    }
}
