package rekal.search.query;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.index.lucene.CodeAnalyzer;

/**
 * An identifier or a quoted phrase, as it was typed.
 *
 * @param bare the same from its first letter or digit to its last
 * @param terms the terms that a passage with it has in a row
 * @param plain whether it is an ordinary word that was the whole query
 */
public record Literal(String text, String bare, List<String> terms, boolean plain) {
    /** How closely a text matches the literal, worst first. */
    public enum Match {
        NONE,
        BARE,
        OTHER_CASE,
        EXACT
    }

    /** Signs that a word is code and not prose. A single hyphen or a short number is no such sign. */
    private static final Pattern CODE = Pattern.compile(String.join(
            "|",
            "\\p{Ll}\\p{Lu}",
            "\\p{Lu}{2}\\p{L}{2}",
            "[_/#@$]",
            "^[-.]+\\w",
            "\\w[.:]+\\w",
            "-\\w*-",
            "\\(\\)",
            "\\+\\+",
            "\\p{L}-?\\d",
            "\\d\\p{L}{3}",
            "\\d{5}",
            "\\p{IsHan}{2}"));

    private static final Pattern SENTENCE_MARKS =
            Pattern.compile("^[`'‘(\\[]+|(?:['’]s)?(?:[`'’,.;:!?\\]]|(?<!\\()\\)){0,9}$");

    /** Empty if a chunk of a query is prose. */
    static Optional<Literal> of(String chunk, boolean quoted, boolean alone) {
        String text = quoted ? chunk.strip() : SENTENCE_MARKS.matcher(chunk).replaceAll("");
        boolean code =
                CODE.matcher(text).find() && !Set.of("e.g", "i.e", "and/or").contains(text);
        List<CodeAnalyzer.Word> words = quoted || alone || code
                ? CodeAnalyzer.INSTANCE.words(text).stream()
                        .filter(word -> !word.joined())
                        .toList()
                : List.of();
        return words.isEmpty() || words.size() > ParsedQuery.MAX_TERMS
                ? Optional.empty()
                : Optional.of(new Literal(
                        text,
                        text.substring(words.getFirst().start(), words.getLast().end()),
                        words.stream().map(CodeAnalyzer.Word::term).toList(),
                        !quoted && !code && words.size() == 1));
    }

    /** Looks for it as whole words, with any white space between them. */
    public Function<String, Match> matcher() {
        Pattern exact = pattern(text, 0);
        Pattern anyCase = pattern(text, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        Pattern loose = pattern(bare, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        return passage -> {
            boolean hasBare = loose.matcher(passage).find();
            if (!hasBare && text.equals(bare)) {
                return Match.NONE;
            }
            if (exact.matcher(passage).find()) {
                return Match.EXACT;
            }
            if (anyCase.matcher(passage).find()) {
                return Match.OTHER_CASE;
            }
            return hasBare ? Match.BARE : Match.NONE;
        };
    }

    private static Pattern pattern(String words, int flags) {
        return Pattern.compile(
                (words.matches("(?s)\\w.*") ? "(?<!\\w)" : "")
                        + Arrays.stream(words.split("\\s+")).map(Pattern::quote).collect(Collectors.joining("\\s+"))
                        + (words.matches("(?s).*\\w") ? "(?!\\w)" : ""),
                flags);
    }
}
