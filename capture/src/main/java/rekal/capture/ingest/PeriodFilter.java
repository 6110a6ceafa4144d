package rekal.capture.ingest;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import rekal.capture.reader.EventSink;
import rekal.capture.session.Event;

/** Passes on a transcript's events up to the first that is not from the period in which its folder was the repository's. */
final class PeriodFilter implements EventSink {
    private final PathHistory.Period period;
    private final EventSink sink;
    private boolean ended;

    PeriodFilter(PathHistory.Period period, EventSink sink) {
        this.period = period;
        this.sink = sink;
    }

    /** Whether a session has followed the repository: it moves to, or edits in, a path that is still the repository's. */
    static boolean worksHereAfter(PathHistory.Period ended, Transcript transcript, Places places) {
        OwnershipProbe probe = new OwnershipProbe(places, transcript.modified(), true);
        transcript.skim(event -> {
            Instant time = timeOf(event);
            if (time == null || !ended.contains(time)) {
                probe.accept(event);
            }
        });
        return probe.editsHere() || probe.launchedHere();
    }

    @Override
    public void accept(Event event) {
        Instant time = timeOf(event);
        ended |= time != null && !period.contains(time);
        if (!ended) {
            sink.accept(event);
        }
    }

    private static @Nullable Instant timeOf(Event event) {
        return switch (event) {
            case Event.Launch launch -> launch.time();
            case Event.Turn turn -> turn.time();
            case Event.ToolCall call -> call.time();
            case Event.ToolResult result -> result.time();
            case Event.Usage usage -> usage.time();
            default -> null;
        };
    }
}
