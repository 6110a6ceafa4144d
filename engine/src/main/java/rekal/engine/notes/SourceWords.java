package rekal.engine.notes;

import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells whether each name and number of a note occurs in its sources. */
final class SourceWords {
    /** A word, an identifier, or a number with its decimals. */
    private static final Pattern WORD = Pattern.compile("\\d++(?:[.,]\\d++)*+|[\\p{IsLatin}_][\\p{IsLatin}\\d_]*+");

    private static final Pattern CODE_SPAN = Pattern.compile("`[^`]*+`|\\S*[\\w)][./]\\w\\S*");

    /** Prose has no capital or digit within a word, and no underscore. */
    private static final Pattern IDENTIFIER = Pattern.compile("_|.[\\p{Lu}\\d]");

    private static final List<String> SMALL_NUMBERS =
            List.of("zero one two three four five six seven eight nine ten eleven twelve".split(" "));

    /** "One" and "two" are mostly no amounts, as in "the two callers". */
    private static final int LEAST_SPELT_AMOUNT = 3;

    private final String text;
    private final Set<String> numbers = new HashSet<>();

    SourceWords(Stream<String> sources) {
        text = sources.collect(Collectors.joining("\n")).toLowerCase(Locale.ROOT);
        Pattern.compile("\\d++(?:[.,_]\\d++)*+|[a-z]++")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .forEach(word -> {
                    if (Character.isDigit(word.charAt(0))) {
                        numbers.add(plain(word));
                        numbers.addAll(List.of(word.split("[,_]")));
                    } else if (SMALL_NUMBERS.contains(word)) {
                        numbers.add(String.valueOf(SMALL_NUMBERS.indexOf(word)));
                    }
                });
    }

    private static String plain(String number) {
        return number.replaceAll("[,_]", "");
    }

    /** The first name or number of a sentence that the sources lack. */
    Optional<String> lacking(String sentence) {
        BitSet inCode = new BitSet();
        CODE_SPAN.matcher(sentence).results().forEach(span -> inCode.set(span.start(), span.end()));
        return WORD.matcher(sentence)
                .results()
                .filter(word -> !has(word.group(), inCode.get(word.start()), opens(sentence, word.start())))
                .map(MatchResult::group)
                .findFirst();
    }

    private static boolean opens(String sentence, int at) {
        return sentence.substring(0, at).matches("(?:.*[.:;!?])?\\W*+");
    }

    private boolean has(String word, boolean inCode, boolean opens) {
        String lower = word.toLowerCase(Locale.ROOT);
        if (Character.isDigit(word.charAt(0))) {
            return numbers.contains(plain(word));
        }
        if (SMALL_NUMBERS.indexOf(lower) >= LEAST_SPELT_AMOUNT) {
            return numbers.contains(String.valueOf(SMALL_NUMBERS.indexOf(lower)));
        }
        boolean isName = inCode || IDENTIFIER.matcher(word).find() || (!opens && Character.isUpperCase(word.charAt(0)));
        // The plural of a name, as in "two PRs", is still that name.
        return !isName || word.length() == 1 || text.contains(lower.replaceFirst("(?<=..)s$", ""));
    }
}
