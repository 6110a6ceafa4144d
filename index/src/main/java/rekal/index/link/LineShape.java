package rekal.index.link;

import com.carrotsearch.hppc.BitMixer;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.lucene.util.FixedBitSet;
import rekal.capture.session.Titles;

/** A line of code without its white space, prepared for comparison with many others. */
public final class LineShape {
    /** Trigrams are hashed to so many bits. Few collide, since a line has about fifty. */
    private static final int BITS = 2048;

    private static final int LONGEST = 500;
    /** A number or a sum of numbers, a truth value, or an operator that decides a condition. */
    private static final Pattern VALUE =
            Pattern.compile("\\d[\\d_]*+(?:[.*/+-]\\d[\\d_]*+)*+|true|false|&&|\\|\\||[=!<>]=");

    private static final Pattern COMMENT = Pattern.compile("//|/\\*|#|--|<!--");

    private final String text;
    private final FixedBitSet trigrams = new FixedBitSet(BITS);
    private final int count;

    private LineShape(String line) {
        text = Titles.cut(line, LONGEST).toLowerCase(Locale.ROOT);
        for (int end = 3; end <= text.length(); end++) {
            trigrams.set(BitMixer.mix32(text.substring(end - 3, end).hashCode()) & (BITS - 1));
        }
        count = trigrams.cardinality();
    }

    public static LineShape of(String dense) {
        return new LineShape(dense);
    }

    /** Dice's coefficient of their trigrams, from 0 to 1. */
    public double similarity(LineShape other) {
        return 2.0 * FixedBitSet.intersectionCount(trigrams, other.trigrams) / Math.max(1, count + other.count);
    }

    boolean isComment() {
        return COMMENT.matcher(text).lookingAt();
    }

    /** Whether it has the values of another line in their order, and is not just its negation. It may have further ones. */
    boolean hasTheValuesOf(LineShape other) {
        Iterator<String> own = values().iterator();
        return !negates(other) && other.values().stream().allMatch(value -> skipsTo(own, value));
    }

    boolean negates(LineShape other) {
        return text.length() != other.text.length() && text.replace("!", "").equals(other.text.replace("!", ""));
    }

    private static boolean skipsTo(Iterator<String> values, String wanted) {
        while (values.hasNext()) {
            if (values.next().equals(wanted)) {
                return true;
            }
        }
        return false;
    }

    List<String> values() {
        return VALUE.matcher(text).results().map(MatchResult::group).toList();
    }
}
