package rekal.search.why;

import java.io.IOException;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.quote.Neighbours;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.standing.StandingLookup;
import rekal.search.statement.Splitter;
import rekal.search.statement.TurnRef;

/** Gives one commit's change of some lines a reason that is short enough for a list. For one request. */
public record ChangeReasons(
        IndexSnapshot snapshot,
        Splitter splitter,
        Predicate<TurnRef> allowed,
        StandingLookup standings,
        NoteReasons notes) {
    private static final int LONGEST = 200;

    /** A commit of up to so many hunks does one thing, so what was said at its edit need not name the code. */
    private static final int FEW_HUNKS = 6;

    /**
     * A note, or words of a session that made the change, or else from the commit's message.
     *
     * @param change the evidence for one commit
     * @param sure whether its session is known to have made this very change. If not, its words must name the code
     */
    public Optional<Reason> of(WhyEvidence change, NoteEvidence code, boolean sure) throws IOException {
        int hunks = change.commits().getFirst().commit().hunks().size();
        boolean oneThing = sure && hunks > 0 && hunks <= FEW_HUNKS;
        Optional<Reason> note = notes.ofChange(change, code, oneThing);
        if (note.isPresent()) {
            return note;
        }
        CodeTerms terms = CodeTerms.of(change.context(), snapshot);
        for (Reason reason : new ReasonChooser(snapshot, splitter, change, allowed, standings).reasons(false)) {
            Optional<Quote> best = sentencesOf(reason)
                    .filter(quote -> oneThing || reason.kind() == Reason.Kind.COMMIT || terms.areMentionedBy(quote))
                    .max(Comparator.comparingDouble(quote ->
                            Ranker.WHY.rank(quote, terms.matchOf(quote), reason).score()));
            if (best.isPresent()) {
                return Optional.of(cutTo(best.get().sentence(), reason, terms));
            }
        }
        return Optional.empty();
    }

    /** Each with the neighbours that fit. */
    private Stream<Quote> sentencesOf(Reason reason) {
        TurnRef turn = new TurnRef("", 0, reason.role(), reason.time());
        // A reason is one line, in which these marks stand for omissions and for the breaks of a list.
        String text = reason.text().length() <= LONGEST
                ? reason.text()
                : reason.text().replaceAll(" … |; (?=[\\p{Lu}\\d`])", "\n\n");
        return Neighbours.quotes(splitter.split(turn, text), Neighbours.Reach.BLOCK, LONGEST).stream();
    }

    private static Reason cutTo(String text, Reason reason, CodeTerms terms) {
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
                reason.standing(),
                null);
    }
}
