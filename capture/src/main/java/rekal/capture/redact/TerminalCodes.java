package rekal.capture.redact;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.capture.text.Terminal;

/**
 * Finds secrets among colour codes. A text that has any is searched three times:
 *
 * <ol>
 *   <li>as it is, because a code may hold a secret, as a link's address does;
 *   <li>with spaces in place of the codes, because a code next to a secret hides its edge from a pattern;
 *   <li>without the codes, because one that highlights a match splits the secret.
 * </ol>
 */
final class TerminalCodes {
    /** Logs and pasted output often spell the escape character out, or have lost it. */
    private static final Pattern COLOUR = Pattern.compile("\\[[\\d;:]{0,32}+[mK]");

    private static final Pattern CODE = Pattern.compile(Terminal.ESCAPE_SEQUENCE.pattern()
            + "|(?:\\\\e|\\\\033|\\\\x1[bB]|\\\\u001[bB]|\\^\\[)" + COLOUR.pattern() + "|\\[\\d[\\d;:]{0,32}+m");

    private TerminalCodes() {}

    /** The spans that {@code search} finds, at their places in the text as it is. */
    static List<Span> search(String text, Function<String, List<Span>> search) {
        if (!mayBeIn(text)) {
            return search.apply(text);
        }
        StringBuilder blanked = new StringBuilder(text);
        StringBuilder joined = new StringBuilder();
        int[] places = new int[text.length()];
        Matcher code = CODE.matcher(text);
        for (int at = 0; at < text.length(); ) {
            boolean found = code.find(at);
            for (int end = found ? code.start() : text.length(); at < end; at++) {
                places[joined.length()] = at;
                joined.append(text.charAt(at));
            }
            for (; found && at < code.end(); at++) {
                blanked.setCharAt(at, ' ');
            }
        }
        List<Span> spans = new ArrayList<>(search.apply(text));
        spans.removeIf(
                span -> CODE.matcher(text).region(span.start(), span.end()).matches());
        spans.addAll(search.apply(blanked.toString()));
        for (Span span : search.apply(joined.toString())) {
            spans.add(new Span(places[span.start()], places[span.end() - 1] + 1, span.replacement()));
        }
        return spans;
    }

    /** A quick test that spares nearly every text the slower {@link #CODE}. */
    private static boolean mayBeIn(String text) {
        if (text.indexOf('\u001B') >= 0 || text.indexOf('\u009B') >= 0) {
            return true;
        }
        Matcher colour = COLOUR.matcher(text);
        for (int at = text.indexOf('['); at >= 0; at = text.indexOf('[', at + 1)) {
            if (colour.region(at, text.length()).lookingAt()) {
                return true;
            }
        }
        return false;
    }
}
