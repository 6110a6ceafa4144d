package rekal.search.query;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import rekal.index.lucene.CodeAnalyzer;

/**
 * The terms and phrases of a query. Nothing is an error: an odd quotation mark is just punctuation.
 *
 * @param terms each once, without the words that every question has
 * @param phrases quoted, and so required
 * @param compounds such as {@code src/Retry.java}: unquoted, but their words count more when they stand together
 */
public record ParsedQuery(List<String> terms, List<List<String>> phrases, List<List<String>> compounds) {
    private static final int MAX_TERMS = 64;
    private static final int MAX_PHRASES = 16;
    private static final Set<String> STOP_WORDS = Set.of("""
            a about after again also am an and any are as at be because been before being both but by can could d did didn \
            do does doesn doing don for from had has have he her here him his how i if in into is isn it its just ll m me \
            my no not of on or our re s she should so some such t than that the their them then there these they this those to us \
            ve was wasn we were what when where which while who whom whose why will with would you your""".split(" "));

    public static ParsedQuery parse(String text) {
        Set<String> terms = new LinkedHashSet<>();
        Set<String> stopped = new LinkedHashSet<>();
        Set<List<String>> phrases = new LinkedHashSet<>();
        Set<List<String>> compounds = new LinkedHashSet<>();
        String[] stretches = text.split("[\"“”]", -1);
        for (int i = 0; i < stretches.length; i++) {
            boolean quoted = i % 2 == 1 && i < stretches.length - 1;
            for (String chunk : quoted ? new String[] {stretches[i]} : stretches[i].split("\\s+")) {
                List<CodeAnalyzer.Word> words = CodeAnalyzer.INSTANCE.words(chunk);
                List<String> kept = new ArrayList<>();
                sort(chunk, words, kept, stopped);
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
            }
        }
        return new ParsedQuery(
                (terms.isEmpty() ? stopped : terms).stream().limit(MAX_TERMS).toList(),
                phrases.stream().limit(MAX_PHRASES).toList(),
                compounds.stream().limit(MAX_PHRASES).toList());
    }

    private static void sort(String chunk, List<CodeAnalyzer.Word> words, List<String> kept, Set<String> stopped) {
        int pairedTo = 0;
        for (int i = 0; i < words.size(); i++) {
            CodeAnalyzer.Word word = words.get(i);
            pairedTo = word.joined() ? word.end() : pairedTo;
            boolean inPair = word.character()
                    && (word.end() <= pairedTo
                            || (i + 1 < words.size() && words.get(i + 1).joined()));
            if (STOP_WORDS.contains(chunk.substring(word.start(), word.end()).toLowerCase(Locale.ROOT))) {
                stopped.add(word.term());
            } else if (!inPair) {
                kept.add(word.term());
            }
        }
    }

    /** An identifier's joined term already rewards its parts for standing together. */
    private static boolean isOneWord(List<CodeAnalyzer.Word> words) {
        return words.get(1).joined() && words.get(1).end() == words.getLast().end();
    }
}
