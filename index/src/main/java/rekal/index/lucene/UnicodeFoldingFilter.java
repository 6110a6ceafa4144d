package rekal.index.lucene;

import java.io.IOException;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.icu.ICUFoldingFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** Folds as {@link ICUFoldingFilter} does, but only words that are not ASCII, so that most searches never load ICU's tables. */
final class UnicodeFoldingFilter extends TokenFilter {
    private final CharTermAttribute term = addAttribute(CharTermAttribute.class);

    UnicodeFoldingFilter(TokenStream input) {
        super(input);
    }

    @Override
    public boolean incrementToken() throws IOException {
        if (!input.incrementToken()) {
            return false;
        }
        if (!isAscii()) {
            String folded = ICUFoldingFilter.NORMALIZER.normalize(term);
            // A mark that stands alone folds to nothing, and a term must have a character.
            if (!folded.isEmpty()) {
                term.setEmpty().append(folded);
            }
        }
        return true;
    }

    private boolean isAscii() {
        char[] buffer = term.buffer();
        for (int at = 0; at < term.length(); at++) {
            if (buffer[at] > 0x7F) {
                return false;
            }
        }
        return true;
    }
}
