package rekal.search.digest;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.search.quote.Neighbours;
import rekal.search.quote.Quote;
import rekal.search.quote.Shortener;
import rekal.search.statement.Options;
import rekal.search.statement.Prose;
import rekal.search.statement.Splitter;
import rekal.search.statement.Statement;
import rekal.search.statement.TextTerms;

/** Finds what a person was answering, in the agent's turn before. */
final class Antecedent {
    private static final int LONGEST = 170;

    /** An interrupted agent's last words are often a few turns back. */
    private static final int TURNS_BACK = 3;

    private Antecedent() {}

    /** The option that the reply picks, or else the quote that shares most words with it, or else the last. */
    static Optional<Quote> of(TurnRange range, int at, Quote reply, Splitter splitter) {
        List<StoredTurn> turns = range.turns();
        return turns.subList(Math.max(0, at - TURNS_BACK), at).reversed().stream()
                .filter(turn -> turns.get(at).index() - turn.index() <= TURNS_BACK
                        && (turn.role() == Role.ASSISTANT || turn.role() == Role.PLAN))
                .findFirst()
                .flatMap(turn -> nearest(range.statementsOf(turn, splitter), reply));
    }

    static String textOf(Quote antecedent) {
        return Shortener.of(antecedent.sentence(), LONGEST);
    }

    private static Optional<Quote> nearest(List<Statement> turn, Quote reply) {
        List<Quote> quotes = Neighbours.quotes(turn, Neighbours.Reach.NEEDED);
        Set<String> picked = Options.pickedBy(reply.text());
        return quotes.stream()
                .filter(quote -> picked.contains(quote.first().option()))
                .findFirst()
                .or(() -> quotes.reversed().stream()
                        .filter(quote -> quote.first().form().isProse() && Prose.isMostlyWords(quote.text()))
                        .max(Comparator.comparingInt(quote -> TextTerms.shared(quote.terms(), reply.terms()))));
    }
}
