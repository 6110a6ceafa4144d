package rekal.capture.ingest;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import rekal.capture.session.Event;
import rekal.capture.session.SessionRef;

/**
 * The copies at a fork's start that cannot be compared with their originals: those from another project, and those that have lost all
 * their times. They stay out, since the originals may have been forgotten.
 */
final class UnmatchedCopies {
    private UnmatchedCopies() {}

    /** Their keys, among the scrubbed events of a reading. Only an origin outside the repository is left in those. */
    static Set<UUID> in(List<Event> events) {
        Set<UUID> copies = new HashSet<>();
        for (Event event : events) {
            if (event instanceof Event.Origin origin) {
                List<Event.Keyed> own = eventsOf(origin.session(), events);
                int last = CopiedOpening.lastTurnBefore(origin.until().toEpochMilli(), own);
                addUpToATimedTurn(last, own, copies);
            } else if (event instanceof Event.Fork fork && fork.time() != null) {
                List<Event.Keyed> own = eventsOf(fork.session(), events);
                boolean opensUntimed =
                        !own.isEmpty() && own.getFirst() instanceof Event.Turn first && first.time() == null;
                if (opensUntimed && CopiedOpening.lastTurnBefore(fork.time().toEpochMilli(), own) < 0) {
                    addUpToATimedTurn(-1, own, copies);
                }
            }
        }
        return copies;
    }

    private static List<Event.Keyed> eventsOf(SessionRef session, List<Event> events) {
        return events.stream()
                .filter(Event.Keyed.class::isInstance)
                .map(Event.Keyed.class::cast)
                .filter(event -> event.session().identity().equals(session.identity()))
                .toList();
    }

    /** Adds all events before the first turn that has a time and comes after some place. */
    private static void addUpToATimedTurn(int after, List<Event.Keyed> events, Set<UUID> keys) {
        events.subList(0, CopiedOpening.nextTimedTurn(after + 1, events)).forEach(event -> keys.add(event.key()));
    }
}
