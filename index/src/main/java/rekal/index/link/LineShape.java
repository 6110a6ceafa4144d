package rekal.index.link;

import static org.apiguardian.api.API.Status.INTERNAL;

import com.carrotsearch.hppc.BitMixer;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.lucene.util.FixedBitSet;
import org.apiguardian.api.API;
import rekal.capture.session.Titles;

/** A line of code without its white space, prepared for comparison with many others. */
@API(status = INTERNAL)
public final class LineShape {
    /** Trigrams are hashed to so many bits. Few collide, since a line has about fifty. */
    private static final int BITS = 2048;

    private static final int LONGEST = 500;
    private static final Pattern VALUE = Pattern.compile("\\d+|true|false");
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

    /** Whether it has every number and truth value of another line. */
    boolean hasTheValuesOf(LineShape other) {
        return values().containsAll(other.values());
    }

    private List<String> values() {
        return VALUE.matcher(text).results().map(MatchResult::group).toList();
    }
}
