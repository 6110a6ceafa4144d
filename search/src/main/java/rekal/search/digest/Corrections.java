package rekal.search.digest;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.reader.OwnOutput;
import rekal.search.reason.Remark;
import rekal.search.reason.Shortener;
import rekal.search.reason.Stance;
import rekal.search.reason.Statements;
import rekal.search.reason.Topic;

/** Finds the times that a person pushed back or stated a rule, and groups the repeats. */
final class Corrections {
    private static final int LONGEST = 240;
    private static final double SAME = 0.45;

    /** A bare "no" repeats nothing. */
    private static final int FEWEST_TERMS = 2;

    private Corrections() {}

    /** The most repeated first, and then the newest. */
    static List<Point> of(List<TurnRange> stretches) {
        List<Candidate> found = stretches.parallelStream()
                .flatMap(stretch -> IntStream.range(0, stretch.turns().size())
                        .mapToObj(at -> in(stretch, at))
                        .flatMap(Optional::stream))
                .sorted(Candidate.IN_TIME.reversed())
                .toList();
        CosineSimilarity likeness = new CosineSimilarity(found);
        BitSet grouped = new BitSet();
        List<Point> points = new ArrayList<>();
        for (int number = 0; number < found.size(); number = grouped.nextClearBit(number + 1)) {
            Candidate latest = found.get(number);
            SortedSet<Integer> group = new TreeSet<>(Set.of(number));
            likeness.near(number, false, (other, alike) -> {
                if (alike >= SAME && !grouped.get(other) && latest.terms().size() >= FEWEST_TERMS) {
                    group.add(other);
                }
            });
            group.forEach(grouped::set);
            points.add(new Point(
                    latest.kind(),
                    latest.text(),
                    withoutResending(group.stream()
                            .map(member -> found.get(member).source())
                            .toList()),
                    latest.answering()));
        }
        return points.stream()
                .sorted(Comparator.comparingInt(
                                (Point point) -> -point.sources().size())
                        .thenComparing(Point::kind))
                .toList();
    }

    private static Optional<Candidate> in(TurnRange stretch, int at) {
        StoredTurn turn = stretch.turns().get(at);
        // What a script or another agent put to the agent is no person's correction.
        if (!Candidates.isTyped(turn) || !stretch.session().actor().equals("human")) {
            return Optional.empty();
        }
        List<String> sentences = Statements.sentencesOf(OwnOutput.without(turn.content()));
        for (int number = 0; number < sentences.size(); number++) {
            boolean rule = Stance.statesARule(sentences.get(number));
            if (rule || (turn.index() > 0 && Stance.pushesBack(sentences.get(number)))) {
                String text = Shortener.of(String.join("\n", sentences.subList(number, sentences.size())), LONGEST);
                Set<String> terms = Topic.termsOf(sentences.get(number));
                return stretch.focus().on(turn, text, terms) == 0
                        ? Optional.empty()
                        : Optional.of(new Candidate(
                                stretch,
                                turn,
                                new Remark(text, Remark.Form.PARAGRAPH, "", "", number, number),
                                rule ? Point.Kind.RULE : Point.Kind.PUSHBACK,
                                text,
                                terms,
                                0,
                                1,
                                Antecedent.of(stretch.turns(), at, text).orElse(null)));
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
