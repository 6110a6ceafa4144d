package rekal.search.query;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Gatherers;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.StopWords;

/**
 * The terms and phrases of a query. Nothing is an error: an odd quotation mark is just punctuation.
 *
 * @param terms each once, without the words that every question has
 * @param phrases quoted, and so required
 * @param compounds such as {@code src/Retry.java}: unquoted, but their words count more when they stand together
 * @param pairs the terms that follow one another, across any stop words
 * @param literals identifiers and phrases as typed; a session that alone has one is ranked first
 * @param whole the whole query, if it has enough words to be a pasted error message
 */
public record ParsedQuery(
        List<String> terms,
        List<List<String>> phrases,
        List<List<String>> compounds,
        List<List<String>> pairs,
        List<Literal> literals,
        Optional<Literal> whole) {
    static final int MAX_TERMS = 64;
    private static final int MAX_PHRASES = 16;
    private static final Set<String> GENERIC_TERMS = Set.of("work", "done", "happen", "chang", "session", "discuss");
    private static final String QUOTES = "\"“”";

    private static final int WORDS_OF_A_LINE = 4;

    public static ParsedQuery parse(String text) {
        Set<String> terms = new LinkedHashSet<>();
        Set<String> stopped = new LinkedHashSet<>();
        Set<List<String>> phrases = new LinkedHashSet<>();
        Set<List<String>> compounds = new LinkedHashSet<>();
        Set<Literal> literals = new LinkedHashSet<>();
        boolean oneWord = text.strip().chars().noneMatch(Character::isWhitespace);
        String[] sections = text.split("[" + QUOTES + "]", -1);
        for (int i = 0; i < sections.length; i++) {
            boolean quoted = i % 2 == 1 && i < sections.length - 1;
            for (String chunk : quoted ? new String[] {sections[i]} : sections[i].split("\\s+")) {
                List<CodeAnalyzer.Word> words = CodeAnalyzer.INSTANCE.words(chunk);
                List<String> kept = new ArrayList<>();
                selectTerms(chunk, words, kept, stopped);
                terms.addAll(kept);
                List<String> sequence = words.stream()
                        .filter(word -> !word.joined())
                        .map(CodeAnalyzer.Word::term)
                        .limit(MAX_TERMS)
                        .toList();
                if (quoted && !sequence.isEmpty()) {
                    phrases.add(sequence);
                } else if (kept.size() > 1 && !isOneWord(words)) {
                    compounds.add(sequence);
                }
                Literal.of(chunk, quoted, oneWord).ifPresent(literals::add);
            }
        }
        return new ParsedQuery(
                (terms.isEmpty() ? stopped : terms).stream().limit(MAX_TERMS).toList(),
                phrases.stream().limit(MAX_PHRASES).toList(),
                compounds.stream().limit(MAX_PHRASES).toList(),
                pairs(text),
                literals.stream().limit(MAX_PHRASES).toList(),
                Literal.of(text, true, false).filter(all -> all.terms().size() >= WORDS_OF_A_LINE));
    }

    /** A query of terms that have been analysed already. */
    public static ParsedQuery ofTerms(Collection<String> terms) {
        return new ParsedQuery(
                terms.stream().limit(MAX_TERMS).toList(), List.of(), List.of(), List.of(), List.of(), Optional.empty());
    }

    /** A query with its phrases as plain words. */
    public static String unquoted(String text) {
        return text.replaceAll("[" + QUOTES + "]", " ");
    }

    /** Whether a query has a word of its own outside its phrases. */
    public static boolean hasWordsOutsidePhrases(String text) {
        return namesAnything(text.replaceAll("[" + QUOTES + "][^" + QUOTES + "]*[" + QUOTES + "]", " "));
    }

    /** Whether a place in a query is between a pair of quotation marks. */
    static boolean isQuoted(String text, int at) {
        IntPredicate isMark = c -> QUOTES.indexOf(c) >= 0;
        return text.chars().limit(at).filter(isMark).count() % 2 == 1
                && text.chars().skip(at).anyMatch(isMark);
    }

    /** Whether a text names a subject, unlike "what did we work on". */
    static boolean namesAnything(String text) {
        return CodeAnalyzer.INSTANCE.words(text).stream()
                .anyMatch(word -> !StopWords.has(word, text) && !GENERIC_TERMS.contains(word.term()));
    }

    private static List<List<String>> pairs(String text) {
        return CodeAnalyzer.INSTANCE.words(text).stream()
                .filter(word -> !word.joined() && !word.character() && !StopWords.has(word, text))
                .map(CodeAnalyzer.Word::term)
                .limit(MAX_TERMS)
                .gather(Gatherers.windowSliding(2))
                .filter(pair -> !pair.getFirst().equals(pair.getLast()))
                .distinct()
                .toList();
    }

    /** Sets the stop words aside, and drops each single character that a pair of characters covers. */
    private static void selectTerms(
            String chunk, List<CodeAnalyzer.Word> words, List<String> kept, Set<String> stopped) {
        int pairedTo = 0;
        for (int i = 0; i < words.size(); i++) {
            CodeAnalyzer.Word word = words.get(i);
            pairedTo = word.joined() ? word.end() : pairedTo;
            boolean inPair = word.character()
                    && (word.end() <= pairedTo
                            || (i + 1 < words.size() && words.get(i + 1).joined()));
            if (StopWords.has(word, chunk)) {
                stopped.add(word.term());
            } else if (!inPair) {
                kept.add(word.term());
            }
        }
    }

    /**
     * Whether the words are the parts of one identifier. That needs no compound, since its joined term already scores.
     */
    private static boolean isOneWord(List<CodeAnalyzer.Word> words) {
        return words.get(1).joined() && words.get(1).end() == words.getLast().end();
    }
}
