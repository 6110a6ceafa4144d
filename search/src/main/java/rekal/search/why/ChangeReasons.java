package rekal.search.why;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apiguardian.api.API;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.quote.Neighbours;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.standing.StandingLookup;
import rekal.search.statement.Splitter;
import rekal.search.statement.TurnRef;

/** Gives one commit's change of some lines a reason that is short enough for a list. For one request. */
@API(status = INTERNAL)
public record ChangeReasons(
        IndexSnapshot snapshot, Splitter splitter, Predicate<TurnRef> allowed, StandingLookup standings) {
    private static final int LONGEST = 200;

    /** From a session that made the change, or else from the commit's message. */
    public Optional<Reason> of(WhyEvidence change) throws IOException {
        return new ReasonChooser(snapshot, splitter, change, allowed, standings)
                .reasons().stream()
                        .filter(reason -> reason.kind() == Reason.Kind.WRITTEN || reason.kind() == Reason.Kind.COMMIT)
                        .findFirst()
                        .map(reason -> shortened(reason, CodeTerms.of(change.context(), snapshot)));
    }

    /** Keeps the best sentence, with the neighbour that it needs. */
    private Reason shortened(Reason reason, CodeTerms terms) {
        if (reason.text().length() <= LONGEST) {
            return reason;
        }
        TurnRef turn = new TurnRef("", 0, reason.role(), reason.time());
        // An omission stands between two sentences.
        List<Quote> quotes =
                Neighbours.quotes(splitter.split(turn, reason.text().replace(" … ", "\n\n")), Neighbours.Reach.BLOCK);
        String text = quotes.stream()
                .filter(Quote::isInformative)
                .max(Comparator.comparingDouble(
                        quote -> Ranker.WHY.rank(quote, terms.matchOf(quote), reason).score()))
                .map(Quote::sentence)
                .orElse(reason.text());
        return new Reason(
                text,
                reason.kind(),
                reason.role(),
                reason.author(),
                reason.place(),
                reason.time(),
                reason.commit(),
                reason.earlier(),
                terms.marks(text),
                reason.shares(),
                reason.standing());
    }
}
