package rekal.search.digest;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.IntStream;
import rekal.search.reason.Remark;

/** Picks candidates greedily: from the piece of work that is furthest behind its share, the one that adds most for its length. */
final class Selection {
    /** What people say again in other turns is what matters. */
    private static final double ECHO = 0.5;

    private static final double ECHOES_FROM = 0.2;
    private static final int MOST_ECHOES = 6;

    /** Below these a remark is filler, and the page rather stays short. Among several sessions, the likelier ones go first. */
    private static final double LEAST_MERIT = 0.1;

    private static final double LEAST_CHANCE = 0.05;
    private static final double LEAST_CHANCE_AMONG_SEVERAL = 0.3;

    private static final double LEAST_FOCUS_OF_A_GOAL = 0.3;

    private static final double BASE_ODDS = -2.3;
    private static final double LENGTH_ODDS = 1.4;
    private static final double USUAL_LENGTH = 100;
    private static final double LONG_ENOUGH = 280;

    /** A remark loses so much of its worth for its likeness to each on the page. */
    private static final double REPETITION = 1.5;

    /** One that is so like another says the same. */
    private static final double SAME = 0.55;

    private static final double SAME_TURN = 0.9;

    private record Offer(int number, double worth) {}

    /** The sessions of one branch, or one session. */
    private static final class Piece {
        final PriorityQueue<Offer> offers = new PriorityQueue<>(
                Comparator.comparingDouble(Offer::worth).reversed().thenComparingInt(Offer::number));
        final List<Integer> goals = new ArrayList<>();
        double substance;
        int spent;

        /** Sainte-Laguë's rule, by characters. A talk that is four times as long has about twice as much to tell. */
        double claim() {
            return Math.sqrt(substance) / (spent + USUAL_LENGTH);
        }
    }

    private final List<Candidate> candidates = new ArrayList<>();
    private final Set<Integer> requests = new HashSet<>();
    private final Map<String, Piece> pieces = new LinkedHashMap<>();
    private final CosineSimilarity likeness;
    private final double[] chances;
    private final double[] novelty;
    private final List<Candidate> chosen = new ArrayList<>();
    private final Map<Point.Source, List<Remark>> quoted = new HashMap<>();
    private final Page page;

    /** Whether remarks compete with those of other sessions, or are judged as for their own session's digest. */
    private boolean amongSeveral;

    private Selection(List<TurnRange> stretches, Page page) {
        this.page = page;
        stretches.parallelStream().map(Candidates::of).forEachOrdered(candidates::addAll);
        for (TurnRange stretch : stretches) {
            Candidates.request(stretch).filter(request -> request.focus() > 0).ifPresent(request -> {
                requests.add(candidates.size());
                candidates.add(request);
            });
        }
        likeness = new CosineSimilarity(candidates);
        chances = new double[candidates.size()];
        novelty = new double[candidates.size()];
        Arrays.fill(novelty, 1);
    }

    /** As many as the page has room for, in the order in which they were said. */
    static List<Point> of(List<TurnRange> stretches, Page page) {
        Selection selection = new Selection(stretches, page);
        if (stretches.size() > 1) {
            selection.fill(true);
        }
        // The room that is left goes to what each session's own digest would have.
        selection.fill(false);
        return selection.joined();
    }

    private double leastChance() {
        return amongSeveral ? LEAST_CHANCE_AMONG_SEVERAL : LEAST_CHANCE;
    }

    private void offer(int number) {
        Candidate candidate = candidates.get(number);
        TurnRange stretch = candidate.stretch();
        if (amongSeveral && requests.contains(number) && candidate.merit() <= 0) {
            return;
        }
        Piece piece = pieces.computeIfAbsent(
                amongSeveral ? page.pieceOf(stretch) : stretch.session().id(), _ -> new Piece());
        double focus = candidate.focus()
                * (amongSeveral ? stretch.weight().on(candidate.turn(), candidate.text(), candidate.terms()) : 1);
        double merit = candidate.merit() + (candidate.merit() >= LEAST_MERIT ? ECHO * echo(number) : 0);
        double odds = Math.exp(
                BASE_ODDS + merit + LENGTH_ODDS * Math.log(Math.min(LONG_ENOUGH, lengthOf(candidate)) / USUAL_LENGTH));
        chances[number] = focus * odds / (1 + focus * odds);
        if ((requests.contains(number) || candidate.remark().form() == Remark.Form.TITLE)
                && focus >= LEAST_FOCUS_OF_A_GOAL) {
            piece.goals.add(number);
        }
        if (chances[number] >= leastChance() && candidate.merit() >= LEAST_MERIT && !requests.contains(number)) {
            piece.offers.add(new Offer(number, worth(number)));
            piece.substance += chances[number];
        }
    }

    private double echo(int number) {
        Map<Point.Source, Double> byTurn = new HashMap<>();
        likeness.near(number, false, (other, alike) -> {
            if (alike >= ECHOES_FROM
                    && !requests.contains(other)
                    && !candidates.get(other).sharesTurnWith(candidates.get(number))) {
                byTurn.merge(candidates.get(other).source(), alike, Math::max);
            }
        });
        return Math.log1p(byTurn.values().stream()
                .sorted(Comparator.reverseOrder())
                .limit(MOST_ECHOES)
                .mapToDouble(Double::doubleValue)
                .sum());
    }

    private static int lengthOf(Candidate candidate) {
        return candidate.text().length()
                + (candidate.answering() == null ? 0 : candidate.answering().length());
    }

    private double worth(int number) {
        Candidate candidate = candidates.get(number);
        return chances[number] * novelty[number] < leastChance() / 4
                ? 0
                : chances[number]
                        * novelty[number]
                        * Math.pow(
                                SAME_TURN,
                                quoted.getOrDefault(candidate.source(), List.of())
                                        .size())
                        / Math.sqrt(lengthOf(candidate) + USUAL_LENGTH / 3);
    }

    private void fill(boolean several) {
        amongSeveral = several;
        pieces.clear();
        IntStream.range(0, candidates.size()).forEach(this::offer);
        PriorityQueue<Piece> waiting =
                new PriorityQueue<>(Comparator.comparingDouble(Piece::claim).reversed());
        waiting.addAll(pieces.values());
        while (!waiting.isEmpty()) {
            Piece piece = waiting.remove();
            if (takeGoal(piece) || takeBest(piece)) {
                waiting.add(piece);
            }
        }
    }

    /** A piece of work opens with what it was for. Among several, a plan's title tells that better than a first prompt. */
    private boolean takeGoal(Piece piece) {
        List<Integer> goals = piece.goals.stream()
                .sorted(Comparator.comparing((Integer goal) -> amongSeveral && requests.contains(goal))
                        .thenComparing(candidates::get, Candidate.IN_TIME))
                .toList();
        piece.goals.clear();
        return goals.stream().anyMatch(goal -> take(goal, piece));
    }

    /** A remark's worth only falls as others are taken, so it is weighed again only when it comes to the front. */
    private boolean takeBest(Piece piece) {
        while (!piece.offers.isEmpty()) {
            Offer offer = piece.offers.remove();
            double worth = page.mayFit(lengthOf(candidates.get(offer.number()))) ? worth(offer.number()) : 0;
            if (worth > 0 && worth < offer.worth()) {
                piece.offers.add(new Offer(offer.number(), worth));
            } else if (worth > 0 && take(latestWordOn(offer.number()), piece)) {
                return true;
            }
        }
        return false;
    }

    /** The candidate itself, or the last of those that overturn it, one after the other. */
    private int latestWordOn(int number) {
        List<Integer> overturning = new ArrayList<>();
        likeness.near(number, true, (other, alike) -> {
            if (Overturning.overturns(candidates.get(other), candidates.get(number), alike)) {
                overturning.add(other);
            }
        });
        return overturning.stream()
                .max(Comparator.comparingDouble(other -> chances[other]))
                .map(this::latestWordOn)
                .orElse(number);
    }

    private boolean take(int number, Piece piece) {
        Candidate candidate = candidates.get(number);
        if (novelty[number] == 0
                || quoted.getOrDefault(candidate.source(), List.of()).stream().anyMatch(candidate.remark()::overlaps)
                || !page.reserve(candidate.point())) {
            return false;
        }
        chosen.add(candidate);
        quoted.computeIfAbsent(candidate.source(), _ -> new ArrayList<>()).add(candidate.remark());
        piece.spent += lengthOf(candidate);
        likeness.near(number, true, (other, alike) -> novelty[other] *= alike >= SAME ? 0 : 1 - REPETITION * alike);
        return true;
    }

    /** Remarks of one kind that follow each other in a turn become one. */
    private List<Point> joined() {
        List<Point> points = new ArrayList<>();
        Candidate before = null;
        for (Candidate candidate : chosen.stream().sorted(Candidate.IN_TIME).toList()) {
            boolean goesOn = before != null
                    && before.sharesTurnWith(candidate)
                    && before.kind() == candidate.kind()
                    && before.remark().last() + 1 == candidate.remark().first()
                    && before.text().endsWith(".")
                    && before.answering() == null
                    && candidate.answering() == null
                    && candidate.remark().form() != Remark.Form.ITEM;
            points.add(
                    goesOn
                            ? new Point(
                                    candidate.kind(),
                                    points.removeLast().text() + " " + candidate.text(),
                                    List.of(candidate.source()),
                                    null)
                            : candidate.point());
            before = candidate;
        }
        return points;
    }
}
