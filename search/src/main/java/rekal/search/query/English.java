package rekal.search.query;

import java.io.IOException;
import java.io.StringReader;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.core.KeywordTokenizer;
import org.apache.lucene.analysis.en.KStemFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import rekal.index.lucene.CodeAnalyzer;

/** Tells English words from misspellings, by the 28,000 words of the lexicon in Lucene's Krovetz stemmer. */
final class English {
    /** The lexicon is not public, but the stemmer takes this ending off a word only if the rest is in it. */
    private static final String PROBE = "ment";

    private English() {}

    static boolean has(String word) throws IOException {
        String base = stem(word);
        // The stemmer also takes "setings" for a form of "set", which the index's stricter one does not.
        return isListed(word) || (isListed(base) && term(base).equals(term(word)));
    }

    private static boolean isListed(String word) throws IOException {
        return !stem(word + PROBE).equals(word + PROBE);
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
