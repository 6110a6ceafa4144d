package rekal.search.digest;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.search.quote.Candidate;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.statement.Label;

/**
 * All that a page may choose from, each filed under its commit.
 *
 * @param requests the prompt that opens each session's turns
 * @param messages from commits
 */
record Offers(List<Candidate<Said>> statements, List<Candidate<Said>> requests, List<Candidate<Said>> messages) {
    static Offers of(Digester digester) {
        List<TurnRange> ranges = digester.ranges();
        List<List<Candidate<Said>>> found = ranges.parallelStream()
                .map(range -> PointFinder.in(range, digester.splitter()))
                .toList();
        Outline outline = digester.outline();
        List<Candidate<Said>> statements = new ArrayList<>();
        List<Candidate<Said>> requests = new ArrayList<>();
        for (int at = 0; at < ranges.size(); at++) {
            TurnRange range = ranges.get(at);
            found.get(at).forEach(candidate -> filed(candidate, range, outline).ifPresent(statements::add));
            PointFinder.request(range, digester.splitter())
                    .flatMap(request -> filed(request, range, outline))
                    .ifPresent(requests::add);
        }
        return new Offers(
                statements,
                requests,
                new MessageFinder(outline, digester.request().filters(), digester.splitter()).find());
    }

    /** Those of the turns that no writer has read. */
    static Offers ofUnnoted(Digester digester) {
        List<TurnRange> unnoted =
                digester.ranges().stream().map(TurnRange::unnoted).toList();
        return of(new Digester(
                digester.subject(), unnoted, digester.outlining(), digester.request(), digester.splitter()));
    }

    /** Empty if it only repeats its commit's subject. */
    private static Optional<Candidate<Said>> filed(Candidate<Said> candidate, TurnRange range, Outline outline) {
        return Optional.of(underItsCommit(candidate, range, outline))
                .filter(own -> !outline.isOnlyTheSubject(
                        own.quote(), own.detail().point().commit()));
    }

    static Candidate<Said> underItsCommit(Candidate<Said> candidate, TurnRange range, Outline outline) {
        Quote quote = candidate.quote();
        TurnRange.Leads leads = range.leads().get(quote.turn().index());
        String commit = leads == null ? null : outline.commitOf(quote, leads).orElse(null);
        return Said.with(candidate, candidate.detail().point().filedUnder(commit));
    }

    /**
     * For a page of notes. It has the turns that no writer has read and the messages of the commits that have no note, as far as
     * they say more than the notes do.
     */
    static Offers beside(NoteSelection notes, Digester digester) {
        Offers all = ofUnnoted(digester);
        Set<String> leftovers = digester.ranges().stream()
                .filter(TurnRange::hasOnlyLeftovers)
                .map(range -> range.session().id())
                .collect(Collectors.toSet());
        Predicate<Candidate<Said>> adds = offer -> !notes.says(offer.quote())
                && (!leftovers.contains(offer.detail().source().sessionId()) || isTelling(offer));
        Set<String> told = digester.commitsWithNotes();
        return new Offers(
                all.statements.stream()
                        .filter(offer -> offer.score() >= Ranker.NOTES.threshold(Threshold.BESIDE_NOTES))
                        .filter(adds)
                        .toList(),
                all.requests.stream().filter(adds).toList(),
                all.messages.stream()
                        .filter(offer -> !told.contains(offer.detail().point().commit()))
                        .filter(offer -> !offer.quote().is(Label.CHORE) && !notes.says(offer.quote()))
                        .toList());
    }

    /** Among thanks and routine, only a reason or a refusal is worth a line. */
    private static boolean isTelling(Candidate<Said> offer) {
        Quote quote = offer.quote();
        return !quote.is(Label.CHORE)
                && (quote.is(Label.REASON)
                        || quote.is(Label.CAUSE)
                        || offer.detail().kind() == Point.Kind.REJECTED);
    }

    Offers keeping(Set<Quote> wanted) {
        UnaryOperator<List<Candidate<Said>>> kept = candidates -> candidates.stream()
                .filter(candidate -> wanted.contains(candidate.quote()))
                .toList();
        return new Offers(kept.apply(statements), kept.apply(requests), kept.apply(messages));
    }

    List<Candidate<Said>> statementsAndMessages() {
        return Stream.concat(statements.stream(), messages.stream()).toList();
    }

    List<Point> points() {
        return statements.stream().map(candidate -> candidate.detail().point()).toList();
    }
}
