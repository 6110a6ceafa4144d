package rekal.search.statement;

import java.util.LinkedHashSet;
import java.util.Set;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.StopWords;

/** Turns text into the terms by which statements are compared with each other, with code and with a query. */
public final class TextTerms {
    private TextTerms() {}

    /** The index's terms for the words of a text, without stop words. */
    public static Set<String> of(String text) {
        Set<String> terms = new LinkedHashSet<>();
        for (CodeAnalyzer.Word word : CodeAnalyzer.INSTANCE.words(text)) {
            if (!StopWords.has(word, text)) {
                terms.add(word.term());
            }
        }
        return terms;
    }

    /** How many terms two sets have in common. */
    public static int shared(Set<String> some, Set<String> others) {
        int count = 0;
        for (String term : some) {
            count += others.contains(term) ? 1 : 0;
        }
        return count;
    }
}
