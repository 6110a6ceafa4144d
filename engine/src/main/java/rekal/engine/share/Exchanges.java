package rekal.engine.share;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The exchanges of one session, each from a prompt to the next, and which of their turns are nobody else's business: those that the
 * user took back, and those that served work outside this repository.
 */
final class Exchanges {
    /**
     * A tool call of the session or of a subagent.
     *
     * @param turn the session's own turn that it followed
     * @param changes whether it is an edit or a commit
     */
    record Call(int turn, CallLocator.Place place, boolean changes) {
        boolean isElsewhere() {
            return place == CallLocator.Place.ELSEWHERE;
        }
    }

    private final BitSet prompts;
    private final int turnCount;
    private final BitSet closed = new BitSet();
    private final BitSet replies = new BitSet();
    private int firstElsewhere = Integer.MAX_VALUE;

    /**
     * @param calls oldest first
     * @param rewound the turns that the user took back
     * @param wroteWanted the turns whose calls went into the commits that are told of
     */
    Exchanges(BitSet prompts, int turnCount, List<Call> calls, BitSet rewound, BitSet wroteWanted) {
        this.prompts = prompts;
        this.turnCount = turnCount;
        closed.or(rewound);
        wroteWanted.stream().forEach(turn -> closed.clear(startOf(turn), endOf(turn)));
        NavigableMap<Integer, List<Call>> byExchange = calls.stream()
                .filter(call -> call.place() != CallLocator.Place.NOWHERE)
                .collect(Collectors.groupingBy(call -> startOf(call.turn()), TreeMap::new, Collectors.toList()));
        for (int start = 0; start < turnCount; start = endOf(start)) {
            List<Call> own = byExchange.get(start);
            if (own == null ? adjoinsWorkElsewhere(byExchange, start) : isElsewhere(own)) {
                closed.set(start, endOf(start));
            } else if (own != null) {
                withholdReplies(start, own);
            }
        }
        calls.stream()
                .filter(call -> call.isElsewhere() && call.changes())
                .forEach(call -> firstElsewhere = Math.min(firstElsewhere, call.turn()));
    }

    /** Whether some calls worked only elsewhere. What they changed counts before what they looked at. */
    static boolean isElsewhere(List<Call> calls) {
        List<Call> placed = calls.stream()
                .filter(call -> call.place() != CallLocator.Place.NOWHERE)
                .toList();
        List<Call> changes = placed.stream().filter(Call::changes).toList();
        return !placed.isEmpty()
                && (changes.isEmpty() ? placed : changes).stream().allMatch(Call::isElsewhere);
    }

    /** Nothing tells what mere talk was about, so it stays if the work before or after it was elsewhere. */
    private static boolean adjoinsWorkElsewhere(NavigableMap<Integer, List<Call>> byExchange, int start) {
        return Stream.of(byExchange.lowerEntry(start), byExchange.higherEntry(start))
                .anyMatch(neighbour -> neighbour != null && isElsewhere(neighbour.getValue()));
    }

    /** In an exchange that worked in both places, a reply goes with the next change, or else with the last. */
    private void withholdReplies(int start, List<Call> calls) {
        NavigableMap<Integer, List<Call>> changes = calls.stream()
                .filter(Call::changes)
                .collect(Collectors.groupingBy(Call::turn, TreeMap::new, Collectors.toList()));
        for (int turn = start; !changes.isEmpty() && turn < endOf(start); turn++) {
            Map.Entry<Integer, List<Call>> next = changes.ceilingEntry(turn);
            boolean elsewhere = next == null
                    ? changes.lastEntry().getValue().getLast().isElsewhere()
                    : isElsewhere(next.getValue());
            replies.set(turn, elsewhere && !prompts.get(turn));
        }
    }

    private int startOf(int turn) {
        return Math.max(0, prompts.previousSetBit(turn));
    }

    private int endOf(int turn) {
        int next = prompts.nextSetBit(turn + 1);
        return next < 0 ? Math.max(turnCount, turn + 1) : next;
    }

    /** Whether all that followed a turn stays: its calls, and what subagents did meanwhile. */
    boolean isClosed(int turn) {
        return turn >= 0 && closed.get(turn);
    }

    /** A summary retells all that came before it. */
    boolean withholds(int turn, boolean isSummary) {
        return isSummary
                ? closed.previousSetBit(turn) >= 0 || firstElsewhere < turn
                : closed.get(turn) || replies.get(turn);
    }
}
