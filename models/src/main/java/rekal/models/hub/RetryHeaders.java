package rekal.models.hub;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads how long a busy server asks its clients to wait. */
record RetryHeaders(Map<String, List<String>> headers) {
    private static final Pattern NONE_REMAINING = Pattern.compile(";\\s*r=0\\s*(;|$)");
    private static final Pattern RESET = Pattern.compile(";\\s*t=(\\d{1,12})\\s*(;|$)");

    /** Empty if it does not say. Where both headers are given, {@code Retry-After} holds. */
    Optional<Duration> askedWait() {
        return retryAfter().or(this::rateLimit);
    }

    private Optional<Duration> retryAfter() {
        return values("Retry-After").findFirst().flatMap(value -> {
            if (value.matches("\\d{1,12}")) {
                return Optional.of(Duration.ofSeconds(Long.parseLong(value)));
            }
            // The server's clock may differ from this machine's.
            Instant now = values("Date").findFirst().flatMap(RetryHeaders::date).orElseGet(Instant::now);
            return date(value).filter(now::isBefore).map(then -> Duration.between(now, then));
        });
    }

    /** A list of quotas such as {@code "resolvers";r=0;t=120}: so many requests remain, until so many seconds from now. */
    private Optional<Duration> rateLimit() {
        return values("RateLimit")
                .flatMap(value -> Stream.of(value.split(",")))
                .filter(quota -> NONE_REMAINING.matcher(quota).find())
                .flatMap(quota -> RESET.matcher(quota).results())
                .map(reset -> Duration.ofSeconds(Long.parseLong(reset.group(1))))
                .max(Comparator.naturalOrder());
    }

    private Stream<String> values(String name) {
        return headers.entrySet().stream()
                .filter(header -> name.equalsIgnoreCase(header.getKey()))
                .flatMap(header -> header.getValue().stream())
                .map(String::strip);
    }

    private static Optional<Instant> date(String text) {
        try {
            return Optional.of(DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
        } catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }
}
