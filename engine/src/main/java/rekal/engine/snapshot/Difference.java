package rekal.engine.snapshot;

import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.ledger.TurnTimes;

/** The code and the conversation between two points. {@code patch} is a unified diff. */
public record Difference(Point from, Point to, String patch, List<Said> sessions) {
    /**
     * A state of the code, and its time.
     *
     * @param kind {@code snapshot}, {@code checkpoint}, {@code commit} or {@code present}
     * @param tree as git names it
     */
    public record Point(String kind, String id, Instant time, String tree) {}

    /** The turns of one session between them. */
    public record Said(StoredSession session, List<StoredTurn> turns) {}

    static List<Said> said(Ledger ledger, Instant one, Instant other) {
        TurnTimes times = new TurnTimes(ledger);
        Map<String, Set<Integer>> between = one.isBefore(other) ? times.between(one, other) : times.between(other, one);
        Sessions sessions = new Sessions(ledger);
        Map<String, List<StoredTurn>> turns = sessions.turns(between.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> Collections.min(entry.getValue()))));
        return sessions.describe(between.keySet()).stream()
                .map(Sessions.Described::session)
                .sorted(Comparator.comparing(StoredSession::startedAt))
                .map(session -> new Said(
                        session,
                        turns.getOrDefault(session.id(), List.of()).stream()
                                .filter(turn -> between.getOrDefault(session.id(), Set.of())
                                        .contains(turn.index()))
                                .toList()))
                .toList();
    }
}
