package rekal.search.digest;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.search.quote.Candidate;
import rekal.search.quote.Neighbours;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Selector;
import rekal.search.standing.Claim;
import rekal.search.standing.Standing;
import rekal.search.statement.Label;
import rekal.search.statement.Splitter;

/** Finds what was left undone, and still is. A false line costs its reader a search, so a quote must put its work off outright. */
record OpenEndFinder(Splitter splitter, Judge judge, LaterCommits later) {
    /** A quote with fewer terms says that something is put off, but not what. */
    private static final int FEWEST_TERMS = 6;

    /**
     * The newest first.
     *
     * @param sessions those of the ranges, whole, since any later turn may have done the work
     */
    List<Point> in(List<TurnRange> ranges, List<TurnRange> sessions) {
        Map<String, TurnRange> whole = sessions.stream()
                .collect(Collectors.toMap(session -> session.session().id(), session -> session));
        Map<Candidate<Said>, Integer> families = new LinkedHashMap<>();
        List<List<Candidate<Said>>> left = ranges.parallelStream()
                .map(range -> leftIn(range, whole.getOrDefault(range.session().id(), range)))
                .toList();
        for (int at = 0; at < ranges.size(); at++) {
            int family = ranges.get(at).session().number();
            left.get(at).forEach(end -> families.put(end, family));
        }
        List<Candidate<Said>> found = later.leavingOpen(families, splitter).stream()
                .sorted(Said.IN_TIME.reversed())
                .toList();
        Selector<Said> selector = new Selector<>(Ranker.DIGEST);
        List<Point> points = new ArrayList<>();
        for (Candidate<Said> end : found) {
            // The last word on a matter counts, also if it no longer stands.
            if (selector.take(end)) {
                standingOf(end)
                        .filter(standing -> !standing.isDead())
                        .map(end.detail().point()::with)
                        .ifPresent(points::add);
            }
        }
        return points;
    }

    private Optional<Standing> standingOf(Candidate<Said> end) {
        StoredNote note = end.detail().point().note();
        return note == null ? judge.of(end.quote(), Claim.OPEN_END) : judge.of(note);
    }

    private List<Candidate<Said>> leftIn(TurnRange range, TurnRange session) {
        Stream<Candidate<Said>> notes = range.notes().stream()
                .filter(note -> note.kind() == Point.Kind.OPEN)
                .map(note -> Said.ofNote(range, note, splitter));
        Set<Integer> settled = IntStream.range(0, session.turns().size())
                .filter(at -> isSettled(session, at))
                .mapToObj(at -> session.turns().get(at).index())
                .collect(Collectors.toSet());
        Stream<Candidate<Said>> quotes = range.unnoted().turns().stream()
                .filter(turn -> settled.contains(turn.index()))
                .flatMap(turn -> inTurn(range, turn));
        return new LaterTalk(session, splitter)
                .leavingOpen(Stream.concat(notes, quotes).toList());
    }

    /** While it works, an agent speaks of what it is about to do. */
    private static boolean isSettled(TurnRange session, int at) {
        StoredTurn turn = session.turns().get(at);
        return !turn.abandoned() && (session.closes(at) || turn.role() == Role.PLAN || TurnRange.isTyped(turn));
    }

    private Stream<Candidate<Said>> inTurn(TurnRange range, StoredTurn turn) {
        return Neighbours.quotes(range.statementsOf(turn, splitter), Neighbours.Reach.NEEDED).stream()
                .filter(OpenEndFinder::putsOff)
                .flatMap(quote -> range.focus().on(quote).stream()
                        .map(focus -> Ranker.DIGEST.rank(
                                quote, focus, Said.in(range, turn, Point.Kind.OPEN, quote.sentence(), null))));
    }

    /** A report that something was removed may have the words of what it ended. */
    private static boolean putsOff(Quote quote) {
        return quote.is(Label.DEFERRAL)
                && !quote.is(Label.REVERSAL)
                && quote.standsAlone()
                && !quote.isQuestion()
                && !quote.isList()
                && quote.terms().size() >= FEWEST_TERMS;
    }
}
