package rekal.search.why;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.statement.TextTerms;

/**
 * Puts the notes on some code before its quotes, and keeps only the quotes that add something.
 *
 * @param quotes the answer without notes
 */
record NotesAndQuotes(CodeTerms terms, List<Reason> quotes) {
    private static final int MOST_OF_A_LINE = 3;

    List<Reason> ofLine(List<Reason> notes) {
        if (notes.isEmpty() || notes.getFirst().standing().isDead()) {
            return Stream.concat(notes.stream().limit(1), quotes.stream()).toList();
        }
        Reason note = notes.getFirst();
        List<Reason> reasons = new ArrayList<>(notes);
        quotes.stream()
                .filter(quote -> quote.kind() == Reason.Kind.WRITTEN || quote.kind() == Reason.Kind.COMMIT)
                .limit(1)
                .filter(this::namesTheLine)
                .forEach(quote -> {
                    if (beats(quote, note)) {
                        reasons.addFirst(quote);
                    } else if (notes.size() == 1 && !namesTheLine(note) && !isCited(quote, note)) {
                        reasons.add(quote);
                    }
                });
        List<Reason> objections = quotes.stream()
                .filter(quote -> quote.kind() == Reason.Kind.LATER)
                .toList();
        return Stream.concat(reasons.stream().limit(MOST_OF_A_LINE - objections.size()), objections.stream())
                .toList();
    }

    /** For several lines, or for commits. {@code noted} are the commits that have any note on them. */
    List<Reason> ofMore(List<Reason> notes, Set<String> noted) {
        if (notes.isEmpty()) {
            return quotes;
        }
        Stream<Reason> ofOtherWork = quotes.stream()
                .filter(quote -> quote.kind() == Reason.Kind.WRITTEN && !noted.contains(String.valueOf(quote.commit())))
                .limit(1);
        Stream<Reason> objections = quotes.stream().filter(quote -> quote.kind() == Reason.Kind.LATER);
        return Stream.of(notes.stream(), ofOtherWork, objections)
                .flatMap(Function.identity())
                .toList();
    }

    /** For a quote that names the line: it leads if it tells of a later change, or if a weak note does not rest on it. */
    private boolean beats(Reason quote, Reason note) {
        double score =
                note.shares().values().stream().mapToDouble(Double::doubleValue).sum();
        return (note.earlier() && !quote.earlier() && quote.kind() == Reason.Kind.WRITTEN)
                || (score < Ranker.LINE_NOTE.threshold(Threshold.CONVINCING) && !isCited(quote, note));
    }

    private boolean namesTheLine(Reason reason) {
        return !reason.standing().isDead() && terms.areNamedBy(TextTerms.of(reason.text()));
    }

    /** Its turn is then a line away already. The note's writer has read the commit's message too. */
    private static boolean isCited(Reason quote, Reason note) {
        Explanation.Place place = quote.place();
        Reason.Note about = note.note();
        return place == null
                || (about != null
                        && about.cites().stream()
                                .map(Reason.Citation::place)
                                .anyMatch(cited ->
                                        cited.sessionId().equals(place.sessionId()) && cited.turn() == place.turn()));
    }
}
