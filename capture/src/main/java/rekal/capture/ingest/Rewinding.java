package rekal.capture.ingest;

import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.TurnOutline;
import rekal.capture.session.Event;
import rekal.capture.session.Role;

/**
 * The rule for rewinds, for every agent: a stored turn that is off its conversation's live path is rewound, and one that
 * is back on it is not. Readers only say what the path is.
 */
final class Rewinding {
    /**
     * A path, and the reading that told it.
     *
     * @param current whether it is of the agent's own transcript as it is now. An imported file may be an older copy
     * @param retold whether earlier readings of the same bytes may have missed a rewind
     */
    record Told(Event.LivePath path, boolean current, boolean retold) {}

    private final OpenSession session;
    private final BitSet rewound;

    private Rewinding(OpenSession session) {
        this.session = session;
        rewound = session.rewinds().turns();
    }

    /** Call it once the batch has all of the session's turns. */
    static void apply(OpenSession session, List<Told> paths, Batch batch) {
        Rewinding rewinding = new Rewinding(session);
        // Where a session has two files, the one that lists everything decides.
        boolean anyComplete =
                paths.stream().anyMatch(told -> told.path.coverage().isComplete());
        paths.stream()
                .filter(told -> !anyComplete || told.path.coverage().isComplete())
                .sorted(Comparator.comparing(told -> told.path.coverage()))
                .forEach(rewinding::follow);
        session.rewinds().changeTo(rewinding.rewound, session.id(), batch);
    }

    private void follow(Told told) {
        Event.LivePath path = told.path;
        if (told.current) {
            Set<UUID> live = new HashSet<>(path.live());
            switch (path.coverage()) {
                case ALL, ALL_PROMPTS -> {
                    mark(live, false);
                    rewindMissing(told, live, -1);
                }
                case RECENT, RECENT_PROMPTS -> {
                    // Some agents rewind into a new session, and leave this one as it was until it is taken up again.
                    if (session.hasGrown()) {
                        mark(live, false);
                    }
                    rewindMissing(told, live, endOfOldHistory(path));
                }
                case ALL_UNDONE -> {
                    if (session.hasGrown()) {
                        rewound.clear();
                    }
                }
                case SOME -> mark(live, false);
                case SOME_UNDONE -> {}
            }
        }
        if (told.current || session.hasGrown()) {
            mark(new HashSet<>(path.undone()), true);
        }
    }

    private void mark(Set<UUID> keys, boolean asRewound) {
        if (!keys.isEmpty() && (asRewound || !rewound.isEmpty())) {
            session.outline().stream()
                    .filter(turn -> keys.contains(turn.key()))
                    .forEach(turn -> rewound.set(turn.index(), asRewound));
        }
    }

    /**
     * A rewind takes back a turn and all after it. So what is missing before a turn that the path still has, or before a
     * new summary, was dropped to save room. Returns the index of the last such turn, or -1.
     */
    private int endOfOldHistory(Event.LivePath path) {
        Map<UUID, TurnOutline> turns = new HashMap<>();
        session.outline().forEach(turn -> turns.put(turn.key(), turn));
        int end = -1;
        boolean pastStored = false;
        for (UUID key : path.live()) {
            TurnOutline turn = turns.get(key);
            if (turn != null) {
                // Where keys are made of words, a new "Done." has the key of one that was taken back.
                pastStored |= turn.isNew();
                if (!pastStored || (turn.isNew() && turn.role() == Role.SUMMARY)) {
                    end = Math.max(end, turn.index());
                }
            }
        }
        return end;
    }

    /** Judges each stretch of turns that the path lacks. */
    private void rewindMissing(Told told, Set<UUID> live, int endOfOldHistory) {
        List<TurnOutline> turns = session.outline();
        int start = 0;
        for (int end = 0; end <= turns.size(); end++) {
            if (end < turns.size() && !live.contains(turns.get(end).key())) {
                continue;
            }
            List<TurnOutline> missing = turns.subList(start, end);
            start = end + 1;
            boolean counts = told.path.coverage().coversAnswers()
                    ? !missing.isEmpty()
                    : missing.stream().anyMatch(turn -> turn.role() == Role.HUMAN);
            if (counts
                    && (missing.getLast().index() > endOfOldHistory
                            || (told.retold && tookThePlaceOf(turns.get(end), missing.getLast())))) {
                missing.forEach(turn -> rewound.set(turn.index()));
            }
        }
    }

    /** Two turns that one capture stored were in the transcript together, so the second did not replace the first. */
    private static boolean tookThePlaceOf(TurnOutline next, TurnOutline missing) {
        return next.role() != Role.SUMMARY && next.batch() > missing.batch();
    }
}
