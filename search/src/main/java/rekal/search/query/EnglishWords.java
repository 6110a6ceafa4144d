package rekal.search.query;

import java.io.IOException;
import java.io.StringReader;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.core.KeywordTokenizer;
import org.apache.lucene.analysis.en.KStemFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import rekal.index.lucene.CodeAnalyzer;

/** Tells English words from misspellings, by the 28,000 words of the lexicon in Lucene's Krovetz stemmer. */
final class EnglishWords {
    private static final int LISTS = 8;
    private static final Set<String> WORDS = load();

    private EnglishWords() {}

    static boolean has(String word) throws IOException {
        String base = stem(word);
        // The stemmer also takes "setings" for a form of "set", which the index's stricter one does not.
        return WORDS.contains(word) || (WORDS.contains(base) && term(base).equals(term(word)));
    }

    /** Lucene ships the list as arrays that are not public, and no library offers a like list that is. */
    private static Set<String> load() {
        Set<String> words = new HashSet<>();
        try {
            for (int list = 1; list <= LISTS; list++) {
                Field data = Class.forName(KStemFilter.class.getPackageName() + ".KStemData" + list)
                        .getDeclaredField("data");
                data.setAccessible(true);
                Collections.addAll(words, (String[]) data.get(null));
            }
        } catch (ReflectiveOperationException cause) {
            throw new IllegalStateException("this Lucene keeps its lexicon elsewhere", cause);
        }
        return words;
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
