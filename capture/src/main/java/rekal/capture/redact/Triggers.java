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

    private final List<@Nullable List<Trigger<T>>> byOpening =
            new ArrayList<>(Collections.nCopies(1 << (2 * BITS), null));

    void add(String word, T owner) {
        int slot = slot(word.charAt(0), word.charAt(1));
        List<Trigger<T>> others = requireNonNullElse(byOpening.get(slot), new ArrayList<>());
        others.add(new Trigger<>(word, owner));
        byOpening.set(slot, others);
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
        return c <= ASCII ? c | 0x20 : (Character.toLowerCase(Character.toUpperCase(c)) & ASCII) + ASCII + 1;
    }
}
