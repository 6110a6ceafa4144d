package rekal.capture.redact;

import java.util.Arrays;
import java.util.List;

/** Finds many short ASCII words, in any letter case, in one pass over a text. */
final class Triggers {
    /** A word, and the number by which its owner knows it. */
    record Trigger(String word, int owner) {}

    private static final Trigger[] NONE = {};

    private final Trigger[][] byOpening = new Trigger[128 * 128][];

    Triggers(List<Trigger> triggers) {
        Arrays.fill(byOpening, NONE);
        for (Trigger trigger : triggers) {
            int slot = slot(trigger.word().charAt(0), trigger.word().charAt(1));
            byOpening[slot] = Arrays.copyOf(byOpening[slot], byOpening[slot].length + 1);
            byOpening[slot][byOpening[slot].length - 1] = trigger;
        }
    }

    /** A bit for the owner of each word that starts at this place, which must not be the text's last. */
    long ownersAt(String text, int at) {
        long owners = 0;
        for (Trigger trigger : byOpening[slot(text.charAt(at), text.charAt(at + 1))]) {
            if (text.regionMatches(true, at, trigger.word(), 0, trigger.word().length())) {
                owners |= 1L << trigger.owner();
            }
        }
        return owners;
    }

    private static int slot(char first, char second) {
        return ((first | 0x20) & 127) << 7 | ((second | 0x20) & 127);
    }
}
