package rekal.index.lucene;

import java.io.IOException;
import java.text.Normalizer;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** Stems single words with one of Lucene's analyzers. */
public final class Stems {
    private Stems() {}

    /** The word itself if the analyzer drops or splits it. */
    public static String of(String word, Analyzer language) throws IOException {
        try (TokenStream stems = language.tokenStream("", Normalizer.normalize(word, Normalizer.Form.NFC))) {
            CharTermAttribute stem = stems.getAttribute(CharTermAttribute.class);
            stems.reset();
            String first = stems.incrementToken() ? stem.toString() : "";
            boolean whole = !first.isEmpty() && !stems.incrementToken();
            stems.end();
            return whole ? first : word;
        }
    }
}
