package rekal.engine.share;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A session's edits and commit commands in order of time. Where one exchange worked on several commits, it tells which a remark belongs to. */
final class WorkTimeline {
    /**
     * An edit or a command that went into a commit.
     *
     * @param member the session or subagent that did it
     * @param turn the session's own turn that it followed
     * @param time in epoch milliseconds
     */
    record Step(int member, int turn, long time) {}

    private final int family;
    private final BitSet prompts;
    private final Set<Step> wanted;
    private final List<Step> all;
    /** Oldest first, by the prompt that opens their exchange. */
    private final Map<Integer, List<Step>> exchanges;

    WorkTimeline(int family, BitSet prompts, Set<Step> wanted, Set<Step> others) {
        this.family = family;
        this.prompts = prompts;
        this.wanted = wanted;
        all = Stream.concat(wanted.stream(), others.stream())
                .distinct()
                .sorted(Comparator.comparingLong(Step::time))
                .toList();
        exchanges = all.stream().collect(Collectors.groupingBy(step -> prompts.previousSetBit(step.turn())));
    }

    /** Whether what a member said or did at a time belongs to another commit. It goes with the exchange's next step, or else with its last. */
    boolean isForAnother(int member, int turn, long time) {
        List<Step> exchange = exchanges.getOrDefault(prompts.previousSetBit(turn), List.of());
        // Subagents work side by side, so each goes by its own steps if it has any.
        List<Step> own = exchange.stream()
                .filter(step -> member != family && step.member() == member)
                .toList();
        List<Step> steps = own.isEmpty() ? exchange : own;
        if (steps.isEmpty()) {
            return false;
        }
        long nearest = steps.stream()
                .filter(step -> step.time() >= time)
                .findFirst()
                .orElse(steps.getLast())
                .time();
        return steps.stream().filter(step -> step.time() == nearest).noneMatch(wanted::contains);
    }

    /** Whether any work on another commit came before a turn. */
    boolean anotherPrecedes(int turn) {
        return all.stream().anyMatch(step -> step.turn() < turn && !wanted.contains(step));
    }

    /** The session's turns whose edits or commands went into a wanted commit. */
    BitSet wantedTurns() {
        BitSet turns = new BitSet();
        wanted.forEach(step -> turns.set(step.turn()));
        return turns;
    }

    /** The session's turns whose edits or commands went into another commit. */
    BitSet otherTurns() {
        BitSet turns = new BitSet();
        all.stream().filter(step -> !wanted.contains(step)).forEach(step -> turns.set(step.turn()));
        return turns;
    }
}
