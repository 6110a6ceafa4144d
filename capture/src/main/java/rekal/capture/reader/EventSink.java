package rekal.capture.reader;

import rekal.capture.session.Event;

/** Takes events in the order of the transcript. */
@FunctionalInterface
public interface EventSink {
    void accept(Event event);

    /** Whether the rest of the transcript may be left unread. */
    default boolean hasEnough() {
        return false;
    }
}
