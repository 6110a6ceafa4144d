package rekal.cli.view;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Times as all JSON output has them: in UTC, with milliseconds. */
public final class JsonTimes {
    private static final DateTimeFormatter FORMAT =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private JsonTimes() {}

    static @Nullable String of(@Nullable Instant time) {
        return time == null ? null : FORMAT.format(time);
    }

    /** A value of a query's row. */
    public static @Nullable Object cell(@Nullable Object value) {
        return value instanceof Instant time ? of(time) : value;
    }
}
