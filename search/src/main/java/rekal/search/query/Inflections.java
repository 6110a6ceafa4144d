package rekal.search.query;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.de.GermanAnalyzer;
import org.apache.lucene.analysis.es.SpanishAnalyzer;
import org.apache.lucene.analysis.fr.FrenchAnalyzer;
import org.apache.lucene.analysis.it.ItalianAnalyzer;
import org.apache.lucene.analysis.pt.PortugueseAnalyzer;
import org.apache.lucene.index.MultiTerms;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.BytesRef;
import rekal.index.lucene.Documents;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.Stems;
import rekal.index.passage.PieceRole;

/**
 * Finds other forms of a word in the languages that share English's alphabet. A query is too short to tell its language, and the index has
 * English stems, so each language's stemmer is tried on the word and on the terms that start like it.
 */
final class Inflections {
    private static final int SHORTEST_STEM = 4;
    private static final int MOST_TRIED = 200;

    private static final List<Analyzer> LANGUAGES = List.of(
            new GermanAnalyzer(CharArraySet.EMPTY_SET),
            new FrenchAnalyzer(CharArraySet.EMPTY_SET),
            new SpanishAnalyzer(CharArraySet.EMPTY_SET),
            new PortugueseAnalyzer(CharArraySet.EMPTY_SET),
            new ItalianAnalyzer(CharArraySet.EMPTY_SET));

    private Inflections() {}

    /** The index's terms that have the stem of this one in some language. */
    static Set<String> of(String term, IndexSnapshot snapshot) throws IOException {
        Set<String> forms = new TreeSet<>();
        for (Analyzer language : LANGUAGES) {
            String stem = Stems.of(term, language);
            for (String other : stem.length() < SHORTEST_STEM ? List.<String>of() : termsStarting(stem, snapshot)) {
                if (Stems.of(other, language).equals(stem)) {
                    forms.add(other);
                }
            }
        }
        return forms;
    }

    private static List<String> termsStarting(String start, IndexSnapshot snapshot) throws IOException {
        List<String> found = new ArrayList<>();
        for (PieceRole role : PieceRole.values()) {
            Terms terms = MultiTerms.getTerms(snapshot.reader(), Documents.field(role));
            TermsEnum next = terms == null ? TermsEnum.EMPTY : terms.iterator();
            BytesRef term = next.seekCeil(new BytesRef(start)) == TermsEnum.SeekStatus.END ? null : next.term();
            for (int tried = 0;
                    term != null && tried < MOST_TRIED && term.utf8ToString().startsWith(start);
                    tried++, term = next.next()) {
                found.add(term.utf8ToString());
            }
        }
        return found;
    }
}
