package rekal.capture.ingest;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rekal.capture.reader.OwnOutput;
import rekal.capture.session.Event;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;

/** An agent that writes a digest keeps a transcript of that, which is no work on the repository. */
final class WriterSessions {
    private WriterSessions() {}

    /** Without the sessions in which rekal's prompt is all that the agent was told. */
    static List<Event> without(List<Event> events) {
        Map<SessionRef, Boolean> onlyWrote = new HashMap<>();
        for (Event event : events) {
            if (event instanceof Event.Turn turn && turn.role() == Role.HUMAN) {
                onlyWrote.merge(
                        turn.session(),
                        turn.text().stripLeading().startsWith(OwnOutput.NOTES_PROMPT),
                        Boolean::logicalAnd);
            }
        }
        return onlyWrote.containsValue(true)
                ? events.stream()
                        .filter(event ->
                                !(event instanceof Event.Keyed keyed && onlyWrote.getOrDefault(keyed.session(), false)))
                        .toList()
                : events;
    }
}
