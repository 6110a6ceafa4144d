package rekal.capture.reader;

import static java.util.Objects.requireNonNullElse;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Times as people, chat programs and spreadsheets write them: "March 4, 2026 10:15 AM", "4 Mar 2026", "24.03.2026 10:15". */
final class SpeltTimes {
    private static final List<DateTimeFormatter> FORMS = Stream.of(
                    "uuuu-M-d",
                    "uuuu/M/d",
                    "uuuu.M.d",
                    "MMMM d uuuu",
                    "MMM d uuuu",
                    "d MMMM uuuu",
                    "d MMM uuuu",
                    "d-MMM-uuuu",
                    "d.M.uuuu",
                    "M/d/uuuu",
                    "d/M/uuuu",
                    "M-d-uuuu",
                    "d-M-uuuu")
            .flatMap(date -> Stream.of("", " H:mm[:ss]", " h:mm[:ss][ ]a")
                    .map(clock -> new DateTimeFormatterBuilder()
                            .parseCaseInsensitive()
                            .appendPattern(date + clock + "[[ ]XXX][[ ]XX][ 'GMT'[XX]][ 'UTC']")
                            .toFormatter(Locale.US)
                            .withResolverStyle(ResolverStyle.STRICT)))
            .toList();

    private SpeltTimes() {}

    /** Empty also for one that can be read in two ways, as 01/02/2026 can. */
    static Optional<Instant> parse(String text) {
        String plain = text.replaceAll(
                        "(?i)^\\s*(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\\d)(?:st|nd|rd|th)\\b|\\(.*\\)", "")
                .replaceAll("(?i)(?:[,\\h]|\\bat\\b)+", " ")
                .strip();
        Set<Instant> readings = new HashSet<>();
        for (DateTimeFormatter form : FORMS) {
            ParsePosition end = new ParsePosition(0);
            if (form.parseUnresolved(plain, end) != null && end.getIndex() == plain.length()) {
                read(form, plain).ifPresent(readings::add);
            }
        }
        return readings.size() == 1 ? readings.stream().findFirst() : Optional.empty();
    }

    private static Optional<Instant> read(DateTimeFormatter form, String text) {
        try {
            TemporalAccessor parsed = form.parse(text);
            return Optional.of(LocalDate.from(parsed)
                    .atTime(requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT))
                    .toInstant(requireNonNullElse(parsed.query(TemporalQueries.offset()), ZoneOffset.UTC)));
        } catch (DateTimeException _) {
            // There is no such day, as when the month and the day are the other way round.
            return Optional.empty();
        }
    }
}
