package rekal.engine.share;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.de.GermanAnalyzer;
import org.apache.lucene.analysis.es.SpanishAnalyzer;
import org.apache.lucene.analysis.fr.FrenchAnalyzer;
import org.apache.lucene.analysis.it.ItalianAnalyzer;
import org.apache.lucene.analysis.nl.DutchAnalyzer;
import org.apache.lucene.analysis.pt.PortugueseAnalyzer;
import org.apache.lucene.analysis.ru.RussianAnalyzer;
import rekal.capture.text.Resources;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.StopWords;

/** The terms of a text that tell what it is about: its stems, without those that any conversation has. */
final class SubjectTerms {
    private static final Set<String> EVERYDAY = Resources.text(SubjectTerms.class, "everyday-words.txt")
            .lines()
            .filter(line -> !line.startsWith("#"))
            .flatMap(line -> CodeAnalyzer.INSTANCE.words(line).stream())
            .map(CodeAnalyzer.Word::term)
            .collect(Collectors.toSet());

    private static final List<CharArraySet> OTHER_LANGUAGES = List.of(
            GermanAnalyzer.getDefaultStopSet(),
            FrenchAnalyzer.getDefaultStopSet(),
            SpanishAnalyzer.getDefaultStopSet(),
            PortugueseAnalyzer.getDefaultStopSet(),
            ItalianAnalyzer.getDefaultStopSet(),
            DutchAnalyzer.getDefaultStopSet(),
            RussianAnalyzer.getDefaultStopSet());

    /** Japanese writes its endings and particles in hiragana, and Chinese has a few characters in every sentence. */
    private static final Pattern PARTICLE = Pattern.compile("[\\p{IsHiragana}的了是我你他她们请一不在有个这那要给和就也都]");

    private SubjectTerms() {}

    static Set<String> of(String text) {
        Set<String> terms = new HashSet<>();
        for (CodeAnalyzer.Word word : CodeAnalyzer.INSTANCE.words(text)) {
            String spelt = text.substring(word.start(), word.end()).toLowerCase(Locale.ROOT);
            // Of a script without spaces the pairs of characters count, and of an identifier its parts.
            boolean counts = !word.joined() || spelt.codePointCount(0, spelt.length()) == 2;
            if (counts
                    && !PARTICLE.matcher(spelt).find()
                    && spelt.length() > 1
                    && !word.character()
                    && !EVERYDAY.contains(word.term())
                    && !StopWords.has(word, text)
                    && OTHER_LANGUAGES.stream().noneMatch(language -> language.contains(spelt))) {
                terms.add(word.term());
            }
        }
        return terms;
    }
}
