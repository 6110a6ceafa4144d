package rekal.index.lucene;

import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.ar.ArabicAnalyzer;
import org.apache.lucene.analysis.bn.BengaliAnalyzer;
import org.apache.lucene.analysis.el.GreekAnalyzer;
import org.apache.lucene.analysis.hi.HindiAnalyzer;
import org.apache.lucene.analysis.hy.ArmenianAnalyzer;
import org.apache.lucene.analysis.ru.RussianAnalyzer;
import org.apache.lucene.analysis.ta.TamilAnalyzer;
import org.apache.lucene.analysis.te.TeluguAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.jspecify.annotations.Nullable;

/**
 * Stems a word whose script tells its language. All Cyrillic is stemmed as Russian. In related languages, that leaves
 * most words unchanged or cuts an ending that Russian shares.
 */
final class ScriptStemFilter extends TokenFilter {
    private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
    private final Map<Character.UnicodeScript, Analyzer> analyzers = new EnumMap<>(Character.UnicodeScript.class);

    ScriptStemFilter(TokenStream input) {
        super(input);
    }

    @Override
    public boolean incrementToken() throws IOException {
        if (!input.incrementToken()) {
            return false;
        }
        if (term.length() > 0 && term.charAt(0) > 0x7F) {
            Character.UnicodeScript script = Character.UnicodeScript.of(term.charAt(0));
            Analyzer analyzer = analyzers.computeIfAbsent(script, ScriptStemFilter::analyzerOf);
            if (analyzer != null) {
                String stem = Stems.of(term.toString(), analyzer);
                term.setEmpty().append(script == Character.UnicodeScript.CYRILLIC ? FleetingVowels.drop(stem) : stem);
            }
        }
        return true;
    }

    private static @Nullable Analyzer analyzerOf(Character.UnicodeScript script) {
        CharArraySet noStopWords = CharArraySet.EMPTY_SET;
        return switch (script) {
            case CYRILLIC -> new RussianAnalyzer(noStopWords);
            case GREEK -> new GreekAnalyzer(noStopWords);
            case ARABIC -> new ArabicAnalyzer(noStopWords);
            case ARMENIAN -> new ArmenianAnalyzer(noStopWords);
            case DEVANAGARI -> new HindiAnalyzer(noStopWords);
            case BENGALI -> new BengaliAnalyzer(noStopWords);
            case TAMIL -> new TamilAnalyzer(noStopWords);
            case TELUGU -> new TeluguAnalyzer(noStopWords);
            default -> null;
        };
    }
}
