package rekal.capture.ledger;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rekal.capture.session.Titles;

/**
 * The rule for which rows of a conversation are from up to a moment. A turn goes by its time, and with none by its session's. A call
 * also goes with the turn that it followed, and its result, errors and commits go with it. No row of a note is covered.
 *
 * <p>First {@link #add} all rows of each session, its own row first. It looks at rows alone, so it is the same for a ledger and a copy.
 */
public final class Cutoff {
    private record Call(int turn, boolean isOld) {}

    private static final class Session {
        final BitSet oldTurns = new BitSet();
        final Map<Long, Call> calls = new HashMap<>();

        /** By index, the texts of the turns that follow an old one. */
        final Map<Integer, List<String>> laterTexts = new HashMap<>();

        boolean isOld;
        boolean hasTurns;
    }

    private final long until;
    private final Map<String, Session> sessions = new HashMap<>();

    public Cutoff(Instant until) {
        this.until = until.toEpochMilli();
    }

    public static Cutoff of(List<LedgerRow> rows, Instant until) {
        Cutoff cutoff = new Cutoff(until);
        rows.forEach(cutoff::add);
        return cutoff;
    }

    public void add(LedgerRow row) {
        Session session = sessions.computeIfAbsent(row.sessionId(), _ -> new Session());
        switch (row.table()) {
            case SESSION_RECORDS ->
                session.isOld =
                        row.number(row.get("started_at") == null ? "captured_at" : "started_at") / 1000 <= until;
            case TURN_RECORDS -> {
                session.hasTurns = true;
                if (isOld(row, session)) {
                    session.oldTurns.set(row.turnIndex());
                } else if (!session.oldTurns.isEmpty()) {
                    session.laterTexts
                            .computeIfAbsent(row.turnIndex(), _ -> new ArrayList<>())
                            .add(Titles.oneLine(row.content()));
                }
            }
            case CALL_RECORDS -> session.calls.put(row.callRef(), new Call(row.turnIndex(), isOld(row, session)));
            default -> {}
        }
    }

    /** With no default, a new table does not compile until it is known how old its rows are. */
    public boolean covers(LedgerRow row) {
        Session session = sessions.get(row.sessionId());
        return session != null
                && switch (row.table()) {
                    case TURN_RECORDS -> session.oldTurns.get(row.turnIndex());
                    case CALL_RECORDS -> isOld(row, session) || session.oldTurns.get(row.turnIndex());
                    case RESULT_RECORDS, DIAGNOSTIC_RECORDS, SESSION_COMMITS -> cameFromOldCall(row, session);
                    case TITLE_RECORDS -> session.hasTurns ? cameFromOldTurns(row, session) : session.isOld;
                    case NOTE_CALLS, NOTE_SOURCES, NOTE_RECORDS, NOTE_CITATIONS, NOTE_LINES, NOTE_CORRECTIONS -> false;
                    case SESSION_RECORDS,
                            USAGE_RECORDS,
                            REWINDS,
                            REPEATS,
                            CHECKPOINTS,
                            CHECKPOINT_SESSIONS,
                            FILES_TOUCHED,
                            ERASURES -> false;
                };
    }

    private boolean isOld(LedgerRow row, Session session) {
        return row.time().isPresent() ? row.epochMillis() <= until : session.isOld;
    }

    private boolean cameFromOldCall(LedgerRow row, Session session) {
        Call call = session.calls.get(row.callRef());
        if (call == null) {
            return isOld(row, session);
        }
        return call.isOld() || session.oldTurns.get(call.turn()) || (row.time().isPresent() && isOld(row, session));
    }

    /** An agent words a title freely, from any turn. So only one that quotes a later turn is known to tell of no old one. */
    private static boolean cameFromOldTurns(LedgerRow title, Session session) {
        return !session.oldTurns.isEmpty()
                && session.laterTexts.entrySet().stream()
                        .noneMatch(turn ->
                                !session.oldTurns.get(turn.getKey()) && Titles.quotes(title.title(), turn.getValue()));
    }
}
