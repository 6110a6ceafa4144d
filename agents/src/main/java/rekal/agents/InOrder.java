package rekal.agents;

import java.util.List;
import rekal.agents.events.EventEmitter;
import rekal.agents.events.SessionTracker;
import rekal.capture.reader.EventSink;
import rekal.capture.session.Event;
import rekal.capture.session.Hashes;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;
import rekal.capture.session.ToolUse;

/**
 * Tells records that an earlier release did not read, so that a second reading does not add them to a later exchange. It marks them
 * under the keys that the tracker gives them. See {@link Event.OnlyInOrder}.
 */
public record InOrder(String source, SessionTracker tracker, EventSink sink) {
    /** A text that is blank is no turn. */
    public void turn(String id, Role role, String text) {
        if (!text.isBlank()) {
            mark("turn", id);
            tracker.turn(id, role, text);
        }
    }

    public void call(String id, List<ToolUse> uses) {
        for (int at = 0; at < uses.size(); at++) {
            mark("call" + at, id);
        }
        tracker.call(id, uses);
    }

    /** Marks the result of a call, which the tracker is then told. */
    public void markResult(String id) {
        mark("result", id);
    }

    private void mark(String kind, String id) {
        new EventEmitter(sink, new SessionRef(source, tracker.id(), null, false))
                .onlyInOrder(Hashes.key(source, tracker.id(), kind, id));
    }
}
