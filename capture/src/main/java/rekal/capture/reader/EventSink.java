package rekal.capture.reader;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;
import rekal.capture.session.Event;

/** Takes events in the order of the transcript. */
@FunctionalInterface
@API(status = INTERNAL)
public interface EventSink {
    void accept(Event event);

    /** Whether the rest of the transcript may be left unread. */
    default boolean hasEnough() {
        return false;
    }
}
