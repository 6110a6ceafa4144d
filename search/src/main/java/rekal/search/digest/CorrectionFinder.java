package rekal.search.digest;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.search.quote.Candidate;
import rekal.search.quote.Neighbours;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Shortener;
import rekal.search.quote.Threshold;
import rekal.search.standing.Claim;
import rekal.search.standing.Standing;
import rekal.search.statement.Label;
import rekal.search.statement.Prose;
import rekal.search.statement.Splitter;
import rekal.search.statement.Statement;

/** Finds the times that a person pushed back or stated a rule, and groups the repeats. */
record CorrectionFinder(Splitter splitter, Judge judge) {
    private static final int LONGEST = 240;

    /** With fewer terms, as in a bare "no", nothing shows that two corrections are the same. */
    private static final int FEWEST_TERMS = 2;

    /**
     * Each list has the most repeated first, and then the newest.
     *
     * @param rules what holds beyond its own case: it was said so, or it was said in several sessions
     * @param objections the rest
     */
    record Found(List<Point> rules, List<Point> objections) {}

    Found in(List<TurnRange> ranges) {
        List<Candidate<Said>> found = ranges.parallelStream()
                // What a script or another agent put to the agent is no person's correction.
                .filter(TurnRange::isWithAPerson)
                .flatMap(range -> Stream.concat(inNotes(range), inTurns(range)))
                .sorted(Said.IN_TIME.reversed())
                .toList();
        CosineSimilarity similarity =
                new CosineSimilarity(found.stream().map(Candidate::quote).toList());
        BitSet grouped = new BitSet();
        List<Point> points = new ArrayList<>();
        for (int number = 0; number < found.size(); number = grouped.nextClearBit(number + 1)) {
            Quote quote = found.get(number).quote();
            SortedSet<Integer> group = new TreeSet<>(Set.of(number));
            similarity.sharingARareTerm(quote, (other, cosine) -> {
                if (cosine >= Ranker.DIGEST.threshold(Threshold.SAME_MATTER)
                        && !grouped.get(other)
                        && quote.terms().size() >= FEWEST_TERMS) {
                    group.add(other);
                }
            });
            group.forEach(grouped::set);
            // A rule words the matter better than an objection that led to it.
            Candidate<Said> best = group.stream()
                    .map(found::get)
                    .filter(member -> member.detail().kind() == Point.Kind.RULE)
                    .findFirst()
                    .orElse(found.get(number));
            List<Point.Source> sources = group.stream()
                    .map(member -> found.get(member).detail().source())
                    .toList();
            points.add(best.detail()
                    .point()
                    .citing(withoutResending(sources))
                    .with(standingOf(best).orElse(Standing.UNKNOWN)));
        }
        points.sort(Comparator.comparingInt((Point point) -> -point.sources().size())
                .thenComparing(Point::kind));
        return new Found(
                points.stream().filter(CorrectionFinder::isGeneral).toList(),
                points.stream().filter(point -> !isGeneral(point)).toList());
    }

    /** A rule does not end with the code that was being written when it was said. */
    private Optional<Standing> standingOf(Candidate<Said> correction) {
        Point point = correction.detail().point();
        if (point.note() != null) {
            return judge.of(point.note());
        }
        return point.kind() == Point.Kind.RULE
                ? Optional.empty()
                : judge.of(correction.quote(), point.kind().claim());
    }

    private static boolean isGeneral(Point point) {
        return point.kind() == Point.Kind.RULE
                || point.sources().stream()
                                .map(Point.Source::sessionId)
                                .distinct()
                                .count()
                        > 1;
    }

    /** Whether a person's statement says how to work in general, and not what to do now. */
    static boolean statesARule(Quote quote) {
        return (quote.is(Label.RULE) || quote.is(Label.INSTRUCTION))
                && !quote.is(Label.PARTICULAR)
                && !quote.isQuestion()
                && quote.terms().size() >= FEWEST_TERMS
                && Prose.isWritten(quote.text())
                // A comment in pasted code reads as prose.
                && !quote.text().startsWith("//");
    }

    /** The rules and rejections that cite a person, each with that person's last turn as its source. */
    private Stream<Candidate<Said>> inNotes(TurnRange range) {
        return range.notes().stream()
                .filter(note -> note.kind().claim() == Claim.REJECTION)
                .flatMap(note -> note.sources().stream()
                        .filter(source -> source.role() == Role.HUMAN
                                && source.sessionId().equals(range.session().id()))
                        .max(Comparator.comparingInt(Point.Source::turn))
                        .map(source -> Said.ofNote(range, note.citing(List.of(source)), splitter))
                        .stream());
    }

    /** A writer explains code, and often passes over a rule on how to work. So rules are also quoted from turns that it has read. */
    private Stream<Candidate<Said>> inTurns(TurnRange range) {
        TurnRange unnoted = range.unnoted();
        Set<Integer> told = inNotes(range)
                .filter(note -> note.detail().kind() == Point.Kind.RULE)
                .map(note -> note.detail().source().turn())
                .collect(Collectors.toSet());
        return IntStream.range(0, range.turns().size())
                .mapToObj(at -> inTurn(range, at))
                .flatMap(Optional::stream)
                .filter(found -> found.detail().kind() == Point.Kind.RULE
                        ? !told.contains(found.detail().source().turn())
                        : unnoted.has(found.detail().source().turn()));
    }

    /** The turn's first correction. Its text runs on to the end of the turn, as far as that fits. */
    private Optional<Candidate<Said>> inTurn(TurnRange range, int at) {
        StoredTurn turn = range.turns().get(at);
        if (!TurnRange.isTyped(turn)) {
            return Optional.empty();
        }
        List<Statement> statements = range.statementsOf(turn, splitter);
        for (Statement statement : statements) {
            Quote quote = new Quote(statements, statement.place(), statement.place());
            boolean rule = statesARule(quote);
            boolean pushback = quote.is(Label.REFUSAL)
                    || quote.is(Label.PUSHBACK)
                    || (quote.is(Label.RULE) && !quote.isQuestion());
            if (statement.form().isProse() && (rule || (pushback && turn.index() > 0))) {
                Quote shown = Neighbours.from(statement, statements, LONGEST);
                Said said = Said.in(
                        range,
                        turn,
                        rule ? Point.Kind.RULE : Point.Kind.PUSHBACK,
                        Shortener.of(shown.text(), LONGEST),
                        Antecedent.of(range, at, shown, splitter)
                                .map(Antecedent::textOf)
                                .orElse(null));
                return range.focus().on(shown).map(focus -> Ranker.DIGEST.rank(quote, focus, said));
            }
        }
        return Optional.empty();
    }

    /** A prompt that was edited and sent again was said once. The sources are newest first. */
    private static List<Point.Source> withoutResending(List<Point.Source> sources) {
        return IntStream.range(0, sources.size())
                .filter(at -> at == 0
                        || !sources.get(at)
                                .sessionId()
                                .equals(sources.get(at - 1).sessionId())
                        || sources.get(at - 1).turn() - sources.get(at).turn() > 1)
                .mapToObj(sources::get)
                .toList();
    }
}
