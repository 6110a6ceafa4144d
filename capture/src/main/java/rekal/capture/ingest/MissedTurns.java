package rekal.capture.ingest;

import static java.util.Comparator.naturalOrder;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.KnownRecords;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.Table;
import rekal.capture.session.Event;
import rekal.capture.session.Hashes;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;

/**
 * Places the turns that an earlier reader missed in the middle of a session.
 *
 * <p>A session only grows at its end, where such a turn would become part of another exchange. So each run of them goes
 * into a session of its own in the same family. As a subagent's, it is then found, shared and forgotten with the exchange of
 * its time.
 */
final class MissedTurns {
    private final Ledger ledger;
    private final KnownRecords known;
    private final BatchSessions sessions;
    private final ForgottenHere forgotten;
    private final Set<UUID> onlyInOrder;

    MissedTurns(
            Ledger ledger, KnownRecords known, BatchSessions sessions, ForgottenHere forgotten, Set<UUID> onlyInOrder) {
        this.ledger = ledger;
        this.known = known;
        this.sessions = sessions;
        this.forgotten = forgotten;
        this.onlyInOrder = onlyInOrder;
    }

    /** The events of a transcript that is read again, with each missed turn moved, or made a repeat if it must stay out. */
    List<Event> place(List<Event> events, int lastKnown) {
        Set<UUID> told = new HashSet<>();
        Set<UUID> undone = new HashSet<>();
        for (Event event : events) {
            if (event instanceof Event.Turn turn) {
                told.add(turn.key());
            } else if (event instanceof Event.LivePath path) {
                undone.addAll(path.undone());
            }
        }
        Map<String, List<LedgerRow>> storedTurns = new HashMap<>();
        Map<String, Set<UUID>> passed = new HashMap<>();
        Map<String, SessionRef> runs = new HashMap<>();
        List<Event> placed = new ArrayList<>(events);
        for (int at = 0; at < lastKnown; at++) {
            if (!(events.get(at) instanceof Event.Turn turn)) {
                continue;
            }
            OpenSession session = sessions.find(turn.session());
            if (session == null) {
                continue;
            }
            if (known.sessionOf(turn.key()) != null) {
                passed.computeIfAbsent(session.id(), _ -> new HashSet<>()).add(turn.key());
                runs.remove(session.id());
            } else if (session.endsAfter(turn.time()) || onlyInOrder.contains(turn.key())) {
                List<LedgerRow> stored = storedTurns.computeIfAbsent(session.id(), this::turnsOf);
                Set<UUID> earlier = passed.getOrDefault(session.id(), Set.of());
                int before = lastAmong(earlier, stored);
                Optional<Instant> time = timeAfter(before, stored, turn.time());
                // A subagent may be kept back as a whole, and a session of missed turns would not be kept back with it.
                boolean staysOut = turn.session().isSubagent()
                        // It retells every turn before it, and would escape the rules for summaries in another session.
                        || turn.role() == Role.SUMMARY
                        || undone.contains(turn.key())
                        // The gap is in a copy of another session, which is that one's to fill.
                        || (before < 0 && !earlier.isEmpty())
                        || isBesideALoss(before, stored, session)
                        || stored.stream().anyMatch(row -> isUnderAnotherKey(turn, row, told));
                placed.set(
                        at,
                        staysOut || time.isEmpty()
                                ? new Event.Repeat(turn.session(), turn.key())
                                : moved(turn, runs.computeIfAbsent(session.id(), _ -> sessionFor(turn)), time.get()));
            }
        }
        return placed;
    }

    static boolean isMoved(Event event) {
        return event instanceof Event.Turn turn && turn.session().nativeId().startsWith(SessionRef.MISSED);
    }

    private List<LedgerRow> turnsOf(String sessionId) {
        return SealedRows.ofSessions(ledger, Table.TURN_RECORDS, List.of(sessionId)).stream()
                .map(SealedRow::record)
                .toList();
    }

    /** The index of the last stored turn that has one of some keys; else -1. */
    private static int lastAmong(Set<UUID> keys, List<LedgerRow> stored) {
        return stored.stream()
                .filter(row -> row.recordKey().filter(keys::contains).isPresent())
                .mapToInt(LedgerRow::turnIndex)
                .max()
                .orElse(-1);
    }

    /**
     * The time nearest to a turn's own that lies in the gap after a stored turn. Its own may be an estimate, such as the file's
     * last write. Empty if the stored times do not tell the gap's exchange from a later one.
     */
    private static Optional<Instant> timeAfter(int before, List<LedgerRow> stored, @Nullable Instant own) {
        Optional<Instant> earliest = timesOf(before, stored).max(naturalOrder());
        Optional<Instant> latest =
                timesOf(before + 1, stored).min(naturalOrder()).map(next -> next.minusMillis(1));
        if (before >= 0 && earliest.isEmpty()) {
            return Optional.empty();
        }
        return Optional.ofNullable(own)
                .or(() -> earliest)
                .map(time -> latest.filter(time::isAfter).orElse(time))
                .map(time -> earliest.filter(time::isBefore).orElse(time))
                .filter(time -> !isInALaterExchange(time, before, stored));
    }

    private static Stream<Instant> timesOf(int turn, List<LedgerRow> stored) {
        return stored.stream().filter(row -> row.turnIndex() == turn).flatMap(row -> row.time().stream());
    }

    /** A moment counts to the last turn that is not later. */
    private static boolean isInALaterExchange(Instant time, int before, List<LedgerRow> stored) {
        int last = stored.stream()
                .filter(row -> row.time().isPresent() && row.epochMillis() <= time.toEpochMilli())
                .mapToInt(LedgerRow::turnIndex)
                .max()
                .orElse(-1);
        return stored.stream()
                .anyMatch(row -> row.turnIndex() > before && row.turnIndex() <= last && row.hasRole(Role.HUMAN));
    }

    /** Whether the stored turn before a gap, or the one after it, is gone, and would have taken the gap along. */
    private boolean isBesideALoss(int before, List<LedgerRow> stored, OpenSession session) {
        BitSet rewound = session.rewinds().turns();
        return (before >= 0 && rewound.get(before) && rewound.get(before + 1))
                || stored.stream()
                        .filter(row -> row.turnIndex() == before || row.turnIndex() == before + 1)
                        .anyMatch(row -> row.isForgotten() || row.isExpired() || forgotten.lostAll(row));
    }

    /** An earlier reader may have made the key of other parts of the record, and have kept more or less of its text. */
    private static boolean isUnderAnotherKey(Event.Turn turn, LedgerRow stored, Set<UUID> told) {
        if (stored.recordKey().filter(told::contains).isPresent()) {
            return false;
        }
        String text = Hashes.dense(turn.text());
        String kept = Hashes.dense(stored.content());
        return CopiedOpening.hasLostText(stored.content()) || kept.contains(text) || text.contains(kept);
    }

    private static SessionRef sessionFor(Event.Turn first) {
        SessionRef own = first.session();
        return new SessionRef(own.source(), SessionRef.MISSED + first.key(), own.nativeId(), own.headless());
    }

    private static Event.Turn moved(Event.Turn turn, SessionRef session, Instant time) {
        return new Event.Turn(session, turn.key(), turn.role(), turn.text(), time, turn.branch(), turn.parent());
    }
}
