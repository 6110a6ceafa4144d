package rekal.index.lucene;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.analysis.tokenattributes.TypeAttribute;

/** Code-aware words, folded to lower case without accents, and stemmed as English unless their script tells another language. */
public final class CodeAnalyzer extends Analyzer {
    /** Safe for many threads. */
    public static final CodeAnalyzer INSTANCE = new CodeAnalyzer();

    /**
     * A term, and where it stands in its text.
     *
     * @param joined whether it is a whole identifier or a pair of characters, and so has no position of its own
     * @param character whether it is one character of a script without spaces
     */
    public record Word(String term, int start, int end, boolean joined, boolean character) {}

    private CodeAnalyzer() {}

    @Override
    protected TokenStreamComponents createComponents(String field) {
        Tokenizer tokenizer = new CodeTokenizer();
        return new TokenStreamComponents(
                tokenizer,
                new PorterStemFilter(new LowerCaseFilter(new UnicodeFoldingFilter(new ScriptStemFilter(tokenizer)))));
    }

    /** No phrase runs from one piece of a passage into the next. */
    @Override
    public int getPositionIncrementGap(String field) {
        return 2;
    }

    public List<Word> words(String text) {
        List<Word> words = new ArrayList<>();
        try (TokenStream stream = tokenStream("", text)) {
            CharTermAttribute term = stream.getAttribute(CharTermAttribute.class);
            OffsetAttribute offsets = stream.getAttribute(OffsetAttribute.class);
            TypeAttribute type = stream.getAttribute(TypeAttribute.class);
            stream.reset();
            while (stream.incrementToken()) {
                words.add(new Word(
                        term.toString(),
                        offsets.startOffset(),
                        offsets.endOffset(),
                        type.type().equals(CodeTokenizer.JOINED),
                        type.type().equals(CodeTokenizer.CHARACTER)));
            }
            stream.end();
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
        return words;
    }
}
