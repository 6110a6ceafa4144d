package rekal.search.query;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.core.KeywordTokenizer;
import org.apache.lucene.analysis.en.KStemFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import rekal.index.lucene.CodeAnalyzer;

/** Tells English words from misspellings, by the 28,000 words of the lexicon in Lucene's Krovetz stemmer. */
final class EnglishWords {
    /**
     * The stemmer removes these suffixes only if what remains is in its lexicon, which is the one public way to look a word up. It
     * takes two, because a word such as "government" is in the lexicon itself and keeps its suffix.
     */
    private static final List<String> PROBE_SUFFIXES = List.of("ment", "ize");

    private EnglishWords() {}

    static boolean has(String word) throws IOException {
        String base = stem(word);
        // The stemmer also takes "setings" for a form of "set", which the index's stricter one does not.
        return isInLexicon(word) || (isInLexicon(base) && term(base).equals(term(word)));
    }

    private static boolean isInLexicon(String word) throws IOException {
        for (String suffix : PROBE_SUFFIXES) {
            if (stem(word + suffix).equals(word)) {
                return true;
            }
        }
        return false;
    }

    private static String term(String word) {
        return CodeAnalyzer.INSTANCE.words(word).getFirst().term();
    }

    private static String stem(String word) throws IOException {
        Tokenizer whole = new KeywordTokenizer();
        whole.setReader(new StringReader(word));
        try (TokenStream stream = new KStemFilter(whole)) {
            stream.reset();
            return stream.incrementToken()
                    ? stream.getAttribute(CharTermAttribute.class).toString()
                    : word;
        }
    }
}
