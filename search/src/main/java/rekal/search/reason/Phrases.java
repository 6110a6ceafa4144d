package rekal.search.reason;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Some words or phrases to look for in any letter case, given as a regular expression. Safe for many threads.
 *
 * <p>Trying thirty alternatives at every character would take longer than the search itself. So the expression is tried only at the start of
 * a word, and only if it can go on from that word's first three letters. That is learnt once for each three.
 */
final class Phrases {
    private static final int PREFIX = 3;
    private static final String LETTERS = "abcdefghijklmnopqrstuvwxyz ";
    private static final byte POSSIBLE = 1;
    private static final byte IMPOSSIBLE = 2;

    private final Pattern pattern;
    private final byte[] prefixes = new byte[LETTERS.length() * LETTERS.length() * LETTERS.length()];

    Phrases(String alternatives) {
        pattern = Pattern.compile("(?i)(?:" + alternatives + ")\\b");
    }

    boolean occurIn(String text) {
        Matcher matcher = pattern.matcher(text);
        for (int at = 0; at < text.length(); at++) {
            if (isLetter(text.charAt(at))
                    && (at == 0 || !Character.isUnicodeIdentifierPart(text.charAt(at - 1)))
                    && canStart(text, at)
                    && matcher.region(at, text.length()).lookingAt()) {
                return true;
            }
        }
        return false;
    }

    // Only hitEnd tells whether more text could have made a match.
    @SuppressWarnings("JdkObsolete")
    private boolean canStart(String text, int at) {
        int key = 0;
        for (int next = at; next < at + PREFIX; next++) {
            char c = next < text.length() ? text.charAt(next) : 0;
            if (c != ' ' && !isLetter(c)) {
                return true;
            }
            key = key * LETTERS.length() + (c == ' ' ? LETTERS.length() - 1 : (c | ' ') - 'a');
        }
        if (prefixes[key] == 0) {
            Matcher start = pattern.matcher(text.substring(at, at + PREFIX));
            prefixes[key] = start.lookingAt() || start.hitEnd() ? POSSIBLE : IMPOSSIBLE;
        }
        return prefixes[key] == POSSIBLE;
    }

    private static boolean isLetter(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    }
}
