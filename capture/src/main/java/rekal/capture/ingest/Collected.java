package rekal.capture.ingest;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import rekal.capture.reader.EventSink;
import rekal.capture.session.Event;

/** The events of one source, scrubbed, each key once. */
final class Collected implements EventSink {
    private final Scrubber scrubber;
    private final List<Event> events = new ArrayList<>();
    private final Map<UUID, Integer> places = new HashMap<>();

    Collected(Scrubber scrubber) {
        this.scrubber = scrubber;
    }

    @Override
    public void accept(Event raw) {
        Event event = scrubber.scrub(raw);
        Integer earlier = event instanceof Event.Keyed keyed ? places.putIfAbsent(keyed.key(), events.size()) : null;
        if (event != null && earlier == null) {
            events.add(event);
        } else if (event != null && earlier != null && supersedes(event, events.get(earlier))) {
            events.set(earlier, event);
        }
    }

    private static boolean supersedes(Event later, Event earlier) {
        return switch (later) {
            case Event.Usage usage -> earlier instanceof Event.Usage first && usage.output() > first.output();
            case Event.Turn turn ->
                earlier instanceof Event.Turn first
                        && turn.session().identity().equals(first.session().identity())
                        && !turn.text().equals(first.text());
            default -> false;
        };
    }

    List<Event> events() {
        return events;
    }
}
