package rekal.search.statement;

import java.util.regex.Pattern;

/** Tells sentences from code, logs and lists of files by their characters, in any language. */
public final class Prose {
    /** At least so many percent of prose are ordinary words. */
    private static final int LEAST_PERCENT = 40;

    /** How a line of code, a command or a log starts or ends. */
    private static final Pattern PASTED =
            Pattern.compile("^[^\\p{L}\\p{N}\\p{So}\"'`(./_-]|^-[-\\w]|^[❯✓✗●⎿│]|\\|\\|| \\| |^\\d{4}-\\d\\d");

    private static final Pattern FILE_NAME = Pattern.compile("\\w\\.[a-z]{1,4}(?![\\w(])");

    private static final Pattern CODE_SPAN = Pattern.compile("`[^`]*`");

    private Prose() {}

    /** Whether ordinary words make up enough of a text, and it does not end as code does. */
    public static boolean isMostlyWords(String text) {
        return 100L * inWords(text) >= (long) LEAST_PERCENT * text.length()
                && !text.contains(" := ")
                && !text.endsWith("{")
                && !text.endsWith("}")
                && !text.endsWith(";");
    }

    /** The share of a text that is ordinary words, from 0 to 1. */
    public static double shareOfWords(String text) {
        return (double) inWords(text) / (text.length() + 1);
    }

    /** The share of a text that is between backticks, from 0 to 1. */
    public static double shareOfCodeSpans(String text) {
        int inSpans = CODE_SPAN
                .matcher(text)
                .results()
                .mapToInt(span -> span.end() - span.start())
                .sum();
        return (double) inSpans / (text.length() + 1);
    }

    private static int inWords(String text) {
        int length = 0;
        for (String word : text.split(" ")) {
            length += isOrdinary(word) ? word.length() + 1 : 0;
        }
        return length;
    }

    /** Whether a text reads as a sentence that someone wrote, and not as pasted output or a list of files. */
    public static boolean isWritten(String text) {
        int inFileNames = 0;
        for (String word : text.split(" ")) {
            inFileNames += word.indexOf('.') > 0 && FILE_NAME.matcher(word).find() ? word.length() : 0;
        }
        return 3 * inFileNames <= text.length()
                && isMostlyWords(text)
                && !PASTED.matcher(text).find();
    }

    /** It has capitals and punctuation only at its ends, and no digits or symbols. */
    private static boolean isOrdinary(String word) {
        for (int at = 0; at < word.length(); at++) {
            char c = word.charAt(at);
            boolean fitsAnywhere = Character.isLowerCase(c)
                    || Character.getType(c) == Character.OTHER_LETTER
                    || "'’-、。，".indexOf(c) >= 0;
            boolean atAnEnd = at == 0 || at == word.length() - 1;
            if (!fitsAnywhere && !(atAnEnd && (Character.isLetter(c) || ",.;:!?()\"".indexOf(c) >= 0))) {
                return false;
            }
        }
        return true;
    }
}
