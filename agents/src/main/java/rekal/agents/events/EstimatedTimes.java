package rekal.agents.events;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.reader.Findings;

/**
 * Times for records that have none. They must not be later than the commit that holds their edits, nor earlier than the
 * last capture, which did not see them.
 */
public final class EstimatedTimes {
    private static final Duration BEFORE_LAST_WRITE = Duration.ofMinutes(5);

    private EstimatedTimes() {}

    /** For the records that are new since the reading that left {@code state}. */
    public static Instant estimate(Findings.Found file, Json state) {
        Instant written = Instant.EPOCH.plusNanos(file.stamp().modifiedNanos());
        Instant earliest = state.get("read").isPresent()
                ? Collections.max(List.of(
                        Instant.ofEpochMilli(state.number("read")).plusSeconds(1), written.minus(BEFORE_LAST_WRITE)))
                : file.created();
        return Collections.min(List.of(earliest, written));
    }

    /** Notes in a parser's state that the file has just been read. */
    public static Map<String, @Nullable Object> noted(Map<String, @Nullable Object> state) {
        state.put("read", System.currentTimeMillis());
        return state;
    }
}
