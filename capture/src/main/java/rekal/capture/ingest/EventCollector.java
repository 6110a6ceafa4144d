package rekal.capture.ingest;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rekal.capture.Limit;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.KeptOutput;
import rekal.capture.session.Event;

/** The events of one source, scrubbed, each key once. */
final class EventCollector implements EventSink {
    /** What an event takes in memory beside its text, in characters. */
    private static final int EVENT_WEIGHT = 80;

    private final Scrubber scrubber;
    private final List<Event> events = new ArrayList<>();
    private final Map<UUID, Integer> places = new HashMap<>();

    private final Set<Limit> exceeded = EnumSet.noneOf(Limit.class);

    /** By call, those that await their result. */
    private final Map<Long, String> commands = new HashMap<>();

    private long weight;

    EventCollector(Scrubber scrubber) {
        this.scrubber = scrubber;
    }

    @Override
    public void accept(Event raw) {
        if (raw instanceof Event.Turn turn && turn.text().length() > Limit.TURN.most()) {
            exceeded.add(Limit.TURN);
        }
        Event event = scrubber.scrub(raw);
        if (raw instanceof Event.ToolCall call) {
            commands.merge(
                    call.call(),
                    requireNonNullElse(call.use().command(), ""),
                    (first, second) -> first.isEmpty() ? second : first);
        }
        if (raw instanceof Event.ToolResult whole && event instanceof Event.ToolResult result) {
            add(result, whole.error(), commands.remove(result.call()));
        } else {
            add(event);
        }
    }

    /** {@code command} is empty for another tool, and null if the call was in an earlier reading. */
    private void add(Event.ToolResult result, @Nullable String output, @Nullable String command) {
        if (output == null) {
            add(result);
        } else if (command == null) {
            add(result);
            add(new Event.LateOutput(result.key(), KeptOutput.bounded(output)));
        } else {
            KeptOutput kept = scrubber.kept(command, output);
            add(result.withError(kept.error()));
            add(kept.diagnostics().isEmpty() ? null : new Event.Diagnostics(result, kept.diagnostics()));
        }
    }

    private void add(@Nullable Event event) {
        Integer earlier = event instanceof Event.Keyed keyed ? places.putIfAbsent(keyed.key(), events.size()) : null;
        if (event != null && earlier == null) {
            weight += weightOf(event);
            Limit.CONVERSATION.check(weight);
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

    /** About the characters that the events take in memory. */
    long weight() {
        return weight;
    }

    static long weightOf(Event event) {
        return EVENT_WEIGHT
                + switch (event) {
                    case Event.Turn turn -> turn.text().length();
                    case Event.ToolCall call -> call.use().written().lineHashes().length * (long) Long.BYTES;
                    case Event.ToolResult result -> result.written().lineHashes().length * (long) Long.BYTES;
                    case Event.LateOutput late -> late.output().length();
                    default -> 0;
                };
    }

    Set<Limit> exceeded() {
        return exceeded;
    }
}
