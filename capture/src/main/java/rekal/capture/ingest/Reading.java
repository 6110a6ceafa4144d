package rekal.capture.ingest;

import java.util.ArrayList;
import rekal.capture.session.Event;
import rekal.capture.reader.EventSink;
import java.nio.file.Files;
import java.util.HashMap;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import java.util.Optional;
import rekal.capture.reader.Position;
import rekal.capture.RekalException;
import java.util.UUID;

/**
 * The new events of one transcript, scrubbed, each key once.
 *
 * @param position where to go on next time; null when reading failed, though the events before the failure are here
 */
record Reading(Selection.Chosen chosen, List<Event> events, @Nullable Position position, Optional<String> problem) {
    static Reading of(Selection.Chosen chosen, Scrubber scrubber) {
        List<Event> events = new ArrayList<>();
        Map<UUID, Integer> places = new HashMap<>();
        EventSink sink = raw -> {
            Event event = scrubber.scrub(raw);
            Integer earlier = event instanceof Event.Keyed keyed ? places.putIfAbsent(keyed.key(), events.size()) : null;
            if (event != null && earlier == null) {
                events.add(event);
            } else if (event != null && earlier != null && supersedes(event, events.get(earlier))) {
                events.set(earlier, event);
            }
        };
        Transcript transcript = chosen.transcript();
        try {
            Position position = transcript.agent().read(transcript.path(), start(chosen), sink);
            return new Reading(chosen, events, position.withCursor(position.cursor().mapTexts(scrubber::text)), Optional.empty());
        } catch (IOException | RuntimeException cause) {
            return new Reading(chosen, events, null, problem(transcript, cause));
        }
    }

    static Position start(Selection.Chosen chosen) {
        return chosen.previous() == null ? Position.START : chosen.previous().position();
    }

    private static boolean supersedes(Event later, Event earlier) {
        return switch (later) {
            case Event.Usage usage -> earlier instanceof Event.Usage first && usage.output() > first.output();
            case Event.Turn turn -> earlier instanceof Event.Turn first && turn.session().identity().equals(first.session().identity())
                    && !turn.text().equals(first.text());
            default -> false;
        };
    }

    /** A file that vanished was moved or expired, which is no problem. */
    static Optional<String> problem(Transcript transcript, Exception cause) {
        return Files.notExists(transcript.path()) ? Optional.empty()
                : Optional.of("cannot read " + transcript.name() + ": " + RekalException.reason(cause));
    }
}
