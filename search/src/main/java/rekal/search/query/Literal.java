package rekal.search.query;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.index.lucene.CodeAnalyzer;

/**
 * An identifier or a quoted phrase, as it was typed.
 *
 * @param terms the terms that a passage with it has in a row
 */
public record Literal(String text, List<String> terms) {
    /** How well a text holds it, worst first. */
    public enum Match {
        NONE,
        OTHER_CASE,
        EXACT
    }

    /** A hump, a separator that prose lacks, two hyphens, a flag, or letters with digits. One hyphen is English. */
    private static final Pattern CODE = Pattern.compile(
            "\\p{Ll}\\p{Lu}|\\p{Lu}\\p{Lu}\\p{Ll}{2}|_|\\w\\w[.:]+\\w|/\\w+/|-\\w*-|\\p{L}-?\\d|\\d\\p{L}{3}");

    /** From the first letter or digit to the last, without a possessive. */
    static Literal of(String chunk, List<CodeAnalyzer.Word> words, List<String> terms) {
        boolean possessive = words.size() > 1
                && (chunk.contains("'s") || chunk.contains("’s"))
                && words.getLast().term().equals("s");
        List<CodeAnalyzer.Word> kept = possessive ? words.subList(0, words.size() - 1) : words;
        return new Literal(
                chunk.substring(kept.getFirst().start(), kept.getLast().end()),
                possessive ? terms.subList(0, terms.size() - 1) : terms);
    }

    static boolean isCode(String chunk) {
        return CODE.matcher(chunk).find();
    }

    /** Looks for it as whole words, with any white space between them. */
    public Function<String, Match> matcher() {
        Pattern pattern = Pattern.compile(
                "(?<![\\p{Alnum}_])"
                        + Arrays.stream(text.split("\\s+")).map(Pattern::quote).collect(Collectors.joining("\\s+"))
                        + "(?![\\p{Alnum}_])",
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        String exact = text.replaceAll("\\s+", " ");
        return passage -> pattern.matcher(passage)
                .results()
                .map(found -> found.group().replaceAll("\\s+", " ").equals(exact) ? Match.EXACT : Match.OTHER_CASE)
                .max(Comparator.naturalOrder())
                .orElse(Match.NONE);
    }
}
