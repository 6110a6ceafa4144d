package rekal.capture.redact;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds many short words, in any letter case, in one pass over a text. */
final class Triggers<T> {
    /** A word of two or more characters, and what to do where it stands. */
    record Trigger<T>(String word, T owner) {}

    private static final int BITS = 8;
    private static final int ASCII = 127;
    private static final int ANY = -1;

    private final List<@Nullable List<Trigger<T>>> byOpening =
            new ArrayList<>(Collections.nCopies(1 << (2 * BITS), null));

    /** For each opening, the {@link #bitOf bits} of the characters that follow it in some word. */
    private final int[] thirdCharacters = new int[1 << (2 * BITS)];

    void add(String word, T owner) {
        int slot = slot(word.charAt(0), word.charAt(1));
        thirdCharacters[slot] |= word.length() > 2 ? bitOf(word.charAt(2)) : ANY;
        List<Trigger<T>> others = requireNonNullElse(byOpening.get(slot), new ArrayList<>());
        others.add(new Trigger<>(word, owner));
        byOpening.set(slot, others);
    }

    /** The first place in a range at which a word may start, to judge by three characters; {@code end} if there is none. */
    int next(String text, int from, int end) {
        int opening = from < end ? fold(text.charAt(from)) : 0;
        for (int at = from + 1; at < end; at++) {
            opening = ((opening << BITS) | fold(text.charAt(at))) & ((1 << (2 * BITS)) - 1);
            int thirds = thirdCharacters[opening];
            if (thirds != 0 && (at + 1 == text.length() || (thirds & bitOf(text.charAt(at + 1))) != 0)) {
                return at - 1;
            }
        }
        return end;
    }

    /** The same for both cases of a letter. Beyond ASCII there are letters that equal one within, such as the Kelvin sign. */
    private static int bitOf(char c) {
        return c <= ASCII ? 1 << (c & (Integer.SIZE - 1)) : ANY;
    }

    /** The owners of the words that start at this place, which must not be the text's last. */
    List<T> ownersAt(String text, int at) {
        List<Trigger<T>> candidates = byOpening.get(slot(text.charAt(at), text.charAt(at + 1)));
        List<T> owners = List.of();
        for (int index = 0; candidates != null && index < candidates.size(); index++) {
            Trigger<T> trigger = candidates.get(index);
            if (mayMatch(trigger.word(), text, at)
                    && text.regionMatches(
                            true, at, trigger.word(), 0, trigger.word().length())) {
                owners = owners.isEmpty() ? new ArrayList<>() : owners;
                owners.add(trigger.owner());
            }
        }
        return owners;
    }

    /** A look at the last letter spares most comparisons. */
    private static boolean mayMatch(String word, String text, int at) {
        int last = word.length() - 1;
        return at + last < text.length()
                && (word.charAt(last) > ASCII
                        || text.charAt(at + last) > ASCII
                        || fold(text.charAt(at + last)) == fold(word.charAt(last)));
    }

    private static int slot(char first, char second) {
        return (fold(first) << BITS) | fold(second);
    }

    /** Other scripts have slots of their own, so that their words cost English text nothing. */
    private static int fold(char c) {
        return c <= ASCII ? c | 0x20 : foldBeyondAscii(c);
    }

    private static int foldBeyondAscii(char c) {
        return (Character.toLowerCase(Character.toUpperCase(c)) & ASCII) + ASCII + 1;
    }
}
