package rekal.search.standing;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.IntHashSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import rekal.index.lucene.CodeAnalyzer;
import rekal.index.lucene.Idf;
import rekal.index.survival.TracedEdit;
import rekal.index.survival.TracedLine;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;

/** The terms of a quote, by which it is told which lines of an exchange it is about. */
final class QuoteTerms {
    /** {@code isName} is for a whole identifier and for a number, which prose does not have by chance. */
    record Term(String text, boolean isName) {}

    /** A term, its weight, and the lines that have it. */
    record Match(Term term, double weight, List<TracedLine> lines) {}

    private final Map<Integer, Term> terms = new LinkedHashMap<>();
    private final IntHashSet codes = new IntHashSet();
    private final Idf idf;
    private final String text;

    QuoteTerms(Quote quote, Idf idf) {
        this.idf = idf;
        text = quote.text();
        for (CodeAnalyzer.Word word : CodeAnalyzer.INSTANCE.words(text)) {
            if (quote.terms().contains(word.term())) {
                boolean isName = word.joined() || Character.isDigit(word.term().charAt(0));
                terms.putIfAbsent(word.term().hashCode(), new Term(word.term(), isName));
                codes.add(word.term().hashCode());
            }
        }
    }

    /** The terms that some edits' lines have. */
    List<Match> in(List<TracedEdit> edits) {
        Map<Term, List<TracedLine>> found = new LinkedHashMap<>();
        for (TracedEdit traced : edits) {
            for (TracedLine line : traced.lines()) {
                for (int code : line.terms()) {
                    if (codes.contains(code)) {
                        found.computeIfAbsent(requireNonNull(terms.get(code)), _ -> new ArrayList<>())
                                .add(line);
                    }
                }
            }
        }
        return found.entrySet().stream()
                .map(match -> new Match(match.getKey(), weightOf(match.getKey()), match.getValue()))
                .toList();
    }

    boolean namesFile(String name) {
        return name.contains(".") && text.contains(name);
    }

    double totalWeight() {
        return terms.values().stream().mapToDouble(this::weightOf).sum();
    }

    private double weightOf(Term term) {
        return idf.applyAsDouble(term.text()) * (term.isName() ? Ranker.STANDING.threshold(Threshold.NAME_FACTOR) : 1);
    }
}
