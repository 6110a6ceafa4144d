package rekal.engine.share;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.Table;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Role;

/**
 * The exchanges of one session, each from a prompt to the next, and which of them are <em>closed</em>, that is, stay on
 * this machine: those that the user rewound, those that served work outside this repository, and unrelated talk.
 */
final class Exchanges {
    /**
     * A tool call of the session or of a subagent.
     *
     * @param turn the session's own turn that it followed
     * @param changes whether it is an edit or a commit
     * @param tracked whether its path is one that git tracks
     * @param words its command and its path
     */
    record Call(int turn, CallLocator.Place place, boolean changes, boolean tracked, String words) {
        static Call of(LedgerRow call, int turn, CallLocator locator) {
            return new Call(
                    turn,
                    locator.of(call),
                    call.isEdit() || CallLocator.isCommit(call),
                    locator.isTracked(call.path()),
                    call.command() + " " + call.path());
        }

        boolean isElsewhere() {
            return place == CallLocator.Place.ELSEWHERE;
        }
    }

    private final List<LedgerRow> turns;
    private final List<Call> calls;
    private final BitSet prompts = new BitSet();
    private final int turnCount;
    /** The first turn that is not among {@link #turns}, as when the session began in another clone. */
    private final int firstMissing;

    private final BitSet closed = new BitSet();
    /** Those of the closed turns that are taken back if they have left already. */
    private final BitSet withdrawn = new BitSet();

    /** By the first turn of each exchange that is more than talk. */
    private final Map<Integer, Relevance.Kind> kinds = new HashMap<>();

    /** In exchanges that worked both here and elsewhere, the replies about the work elsewhere, and what may be such. */
    private final BitSet replies = new BitSet();

    /** In exchanges that worked in both places, the turns that go with a change elsewhere, prompts too. */
    private final BitSet ledElsewhere = new BitSet();

    private int firstElsewhere = Integer.MAX_VALUE;

    /**
     * @param turns the session's own, in order
     * @param calls oldest first
     * @param rewound the turns that the user took back
     * @param wroteWanted the turns whose calls went into the commits that are told of
     */
    Exchanges(List<LedgerRow> turns, List<Call> calls, BitSet rewound, BitSet wroteWanted) {
        this.turns = turns;
        this.calls = calls;
        turns.forEach(turn -> prompts.set(turn.turnIndex(), turn.hasRole(Role.HUMAN)));
        BitSet present = new BitSet();
        turns.forEach(turn -> present.set(turn.turnIndex()));
        turnCount = present.length();
        firstMissing = present.nextClearBit(0);
        closed.or(rewound);
        wroteWanted.stream().forEach(turn -> {
            closed.clear(startOf(turn), endOf(turn));
            kinds.put(startOf(turn), Relevance.Kind.WORK);
        });
        withdrawn.or(closed);
        NavigableMap<Integer, List<Call>> byExchange = calls.stream()
                .filter(call -> call.place() != CallLocator.Place.NOWHERE)
                .collect(Collectors.groupingBy(call -> startOf(call.turn()), TreeMap::new, Collectors.toList()));
        for (int start = 0; start < turnCount; start = endOf(start)) {
            List<Call> own = byExchange.get(start);
            if (own == null ? adjoinsWorkElsewhere(byExchange, start) : isElsewhere(own)) {
                closed.set(start, endOf(start));
            } else if (own != null) {
                if (studiesTheCode(own)) {
                    kinds.putIfAbsent(start, Relevance.Kind.STUDY);
                }
                withholdReplies(start, own);
            }
        }
        withholdTalkAfterExpiry();
        calls.stream()
                .filter(call -> call.isElsewhere() && call.changes())
                .forEach(call -> firstElsewhere = Math.min(firstElsewhere, call.turn()));
    }

    /** Those of a story's session, with the calls of its subagents. {@code rows} has each member's, by its id. */
    static Exchanges of(
            CommitStories.Story story, Map<String, SessionRows> rows, BitSet wroteWanted, CallLocator locator) {
        StoredSession root = story.family().root();
        List<Call> calls = new ArrayList<>();
        for (StoredSession member : story.family().members()) {
            for (LedgerRow call : requireNonNull(rows.get(member.id())).of(Table.CALL_RECORDS)) {
                int turn = member.equals(root)
                        ? call.turnIndex()
                        : Math.max(0, story.session().turnAt(call.epochMillis()));
                calls.add(Call.of(call, turn, locator));
            }
        }
        BitSet rewound = new BitSet();
        story.session().turns().forEach(turn -> rewound.set(turn.index(), turn.abandoned()));
        return new Exchanges(requireNonNull(rows.get(root.id())).latestTurns(), calls, rewound, wroteWanted);
    }

    /**
     * The starts of the exchanges among some turns that do not {@link Relevance bear on} the work. {@code commits} has the
     * words of the commits that they led to.
     */
    BitSet unrelated(BitSet told, String commits) {
        return unrelated(told, commits, false);
    }

    /** Closes the exchanges that start at some turns. */
    void close(BitSet starts) {
        starts.stream().forEach(start -> {
            closed.set(start, endOf(start));
            withdrawn.set(start, endOf(start));
        });
    }

    /**
     * Closes the unrelated ones among turns that have left already. Their commits may be out of sight, as after a merge that was not pulled yet, so
     * every change counts as work. Returns whether any exchange was closed.
     */
    boolean closeClearlyUnrelated(BitSet sent, String commits) {
        calls.stream()
                .filter(call -> call.changes() && !call.isElsewhere())
                .forEach(call -> kinds.put(startOf(call.turn()), Relevance.Kind.WORK));
        BitSet unrelated = unrelated(sent, commits, true);
        close(unrelated);
        return !unrelated.isEmpty();
    }

    private BitSet unrelated(BitSet shared, String commits, boolean lenient) {
        NavigableMap<Integer, StringBuilder> texts = new TreeMap<>();
        Map<Integer, String> openings = new HashMap<>();
        BiConsumer<Integer, String> note = (turn, words) -> {
            if (shared.get(turn) && !closed.get(turn)) {
                texts.computeIfAbsent(startOf(turn), _ -> new StringBuilder())
                        .append(Redactor.isPlaceholder(words) ? "" : words.replace(Redactor.MARK, ""))
                        .append('\n');
            }
        };
        for (LedgerRow turn : turns) {
            if (!turn.hasRole(Role.SUMMARY) && !replies.get(turn.turnIndex())) {
                note.accept(turn.turnIndex(), turn.content());
                openings.put(turn.turnIndex(), turn.content());
            }
        }
        calls.stream().filter(call -> !call.isElsewhere()).forEach(call -> note.accept(call.turn(), call.words()));
        // Its author's gate has judged it, by words that are not here.
        turns.stream().filter(LedgerRow::isOutline).forEach(turn -> texts.remove(startOf(turn.turnIndex())));
        return new Relevance(
                        texts.entrySet().stream()
                                .map(text -> new Relevance.Exchange(
                                        text.getKey(),
                                        openings.getOrDefault(text.getKey(), ""),
                                        text.getValue().toString(),
                                        kinds.getOrDefault(text.getKey(), Relevance.Kind.TALK)))
                                .toList(),
                        commits,
                        lenient)
                .unrelated();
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

    /** A change that went into none of the commits, or a look at a file that git does not have, may be a private matter. */
    private static boolean studiesTheCode(List<Call> calls) {
        return calls.stream().noneMatch(Call::changes) && calls.stream().anyMatch(Call::tracked);
    }

    /** Talk next to work elsewhere is likely about that, whatever words it has in common with the work here. */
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
            ledElsewhere.set(turn, elsewhere);
        }
    }

    /** Expired calls no longer tell where they worked, so the talk that follows them may be about work elsewhere. */
    private void withholdTalkAfterExpiry() {
        turns.stream()
                .filter(LedgerRow::isExpired)
                .mapToInt(LedgerRow::turnIndex)
                .max()
                .ifPresent(last -> IntStream.range(last + 1, endOf(endOf(last)))
                        .filter(turn -> kinds.get(startOf(turn)) != Relevance.Kind.WORK)
                        .forEach(replies::set));
    }

    private int startOf(int turn) {
        return Math.max(0, prompts.previousSetBit(turn));
    }

    private int endOf(int turn) {
        int next = prompts.nextSetBit(turn + 1);
        return next < 0 ? Math.max(turnCount, turn + 1) : next;
    }

    /** Whether a turn's exchange stays behind, with its calls and what subagents did meanwhile. */
    boolean isClosed(int turn) {
        return turn >= 0 && closed.get(turn);
    }

    /** Whether a turn was rewound or is unrelated, or is a summary that retells such a one. */
    boolean withdraws(int turn, boolean isSummary) {
        return turn >= 0 && (isSummary ? withdrawn.previousSetBit(turn) >= 0 : withdrawn.get(turn));
    }

    /** Whether a reply would stay behind if it came right after a turn. */
    boolean withholdsAReplyAfter(int turn) {
        return withholds(turn, false) || ledElsewhere.get(turn);
    }

    /** Whether a turn stays behind. A summary does if anything before it does, since it retells all that. */
    boolean withholds(int turn, boolean isSummary) {
        return isSummary
                ? closed.previousSetBit(turn) >= 0 || firstElsewhere < turn || firstMissing < turn
                : closed.get(turn) || replies.get(turn);
    }
}
