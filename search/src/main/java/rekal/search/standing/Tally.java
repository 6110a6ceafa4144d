package rekal.search.standing;

import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import rekal.index.survival.TracedEdit;
import rekal.index.survival.TracedLine;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;

/** Weighted votes of lines for their fates. */
final class Tally {
    private final double[] votes = new double[TracedLine.Fate.values().length];
    private final Map<String, Double> removers = new LinkedHashMap<>();

    /** Each line votes by how much it tells. The square keeps many short lines from outvoting a long one. */
    static Tally of(List<TracedEdit> edits) {
        Tally tally = new Tally();
        for (TracedEdit traced : edits) {
            traced.lines().forEach(line -> tally.add(line, line.weight() * line.weight()));
        }
        return tally;
    }

    void add(TracedLine line, double weight) {
        add(line.fate(), weight);
        if (line.fate() == TracedLine.Fate.REMOVED && line.removedIn() != null) {
            removers.merge(line.removedIn(), weight, Double::sum);
        }
    }

    void add(TracedLine.Fate fate, double weight) {
        votes[fate.ordinal()] += weight;
    }

    /** Adds another's votes, scaled so that they come to a weight together. */
    void add(Tally other, double weight) {
        double factor = other.total() == 0 ? 0 : weight / other.total();
        Arrays.setAll(votes, fate -> votes[fate] + factor * other.votes[fate]);
        other.removers.forEach((commit, own) -> removers.merge(commit, factor * own, Double::sum));
    }

    double total() {
        return Arrays.stream(votes).sum();
    }

    double share(TracedLine.Fate fate) {
        return votes[fate.ordinal()] == 0 ? 0 : votes[fate.ordinal()] / total();
    }

    /** Whether all votes are for one fate, and for at most one commit. */
    boolean isUnanimous() {
        return Arrays.stream(votes).filter(sum -> sum > 0).count() == 1 && removers.size() <= 1;
    }

    /** Empty if nothing has voted. */
    Optional<TracedLine.Fate> outcome() {
        if (total() == 0) {
            return Optional.empty();
        }
        // Lines that were drafted and then reworded are uncommitted too, so they count only as a majority.
        double uncommitted = share(TracedLine.Fate.UNCOMMITTED);
        if (uncommitted >= Ranker.STANDING.threshold(Threshold.UNCOMMITTED)) {
            return Optional.of(TracedLine.Fate.UNCOMMITTED);
        }
        if (share(TracedLine.Fate.ALIVE) >= Ranker.STANDING.threshold(Threshold.STANDS) * (1 - uncommitted)) {
            return Optional.of(TracedLine.Fate.ALIVE);
        }
        return Stream.of(TracedLine.Fate.REMOVED, TracedLine.Fate.UNMERGED)
                .max(Comparator.comparingDouble(this::share));
    }

    /** The commit that removed most. */
    Optional<String> remover() {
        return removers.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
    }
}
