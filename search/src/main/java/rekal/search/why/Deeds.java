package rekal.search.why;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells the work on wanted commits from that on others by its time, where one exchange has both. */
public final class Deeds {
    /**
     * An edit or a command that went into a commit.
     *
     * @param member the session or subagent that did it
     * @param turn the session's own turn that it followed
     * @param time in epoch milliseconds
     */
    record Deed(int member, int turn, long time) {}

    private final int family;
    private final BitSet prompts;
    private final Set<Deed> wanted;
    private final List<Deed> all;
    /** Oldest first, by the prompt that opens their exchange. */
    private final Map<Integer, List<Deed>> exchanges;

    Deeds(int family, BitSet prompts, Set<Deed> wanted, Set<Deed> others) {
        this.family = family;
        this.prompts = prompts;
        this.wanted = wanted;
        all = Stream.concat(wanted.stream(), others.stream())
                .distinct()
                .sorted(Comparator.comparingLong(Deed::time))
                .toList();
        exchanges = all.stream().collect(Collectors.groupingBy(deed -> prompts.previousSetBit(deed.turn())));
    }

    /** Whether what a member said or did at a time belongs to another commit. It goes with the exchange's next deed, or else with its last. */
    public boolean isForAnother(int member, int turn, long time) {
        List<Deed> exchange = exchanges.getOrDefault(prompts.previousSetBit(turn), List.of());
        // Subagents work side by side, so each goes by its own deeds if it has any.
        List<Deed> own = exchange.stream()
                .filter(deed -> member != family && deed.member() == member)
                .toList();
        List<Deed> deeds = own.isEmpty() ? exchange : own;
        if (deeds.isEmpty()) {
            return false;
        }
        long nearest = deeds.stream()
                .filter(deed -> deed.time() >= time)
                .findFirst()
                .orElse(deeds.getLast())
                .time();
        return deeds.stream().filter(deed -> deed.time() == nearest).noneMatch(wanted::contains);
    }

    /** Whether any work on another commit came before a turn. */
    public boolean anotherPrecedes(int turn) {
        return all.stream().anyMatch(deed -> deed.turn() < turn && !wanted.contains(deed));
    }

    /** The session's turns whose edits or commands went into a wanted commit. */
    public BitSet wantedTurns() {
        BitSet turns = new BitSet();
        wanted.forEach(deed -> turns.set(deed.turn()));
        return turns;
    }
}
