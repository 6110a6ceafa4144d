package rekal.cli.request;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.capture.RekalException;
import rekal.search.Days;

/** Reads the times that people give to {@code --since} and {@code --until}. */
public final class Times {
    /** A day or a month stands for all of it; any other time for one instant. */
    public record Span(Instant first, Instant last) {}

    private static final Pattern AGE =
            Pattern.compile("(\\d{1,4})[ .]?(min|minute|h|hour|d|day|w|week|mo|month|y|year)s?(?:[ .]ago)?");

    private Times() {}

    public static Span parse(String text, String option, ZonedDateTime now) {
        String word = text.strip().toLowerCase(Locale.ROOT);
        Matcher age = AGE.matcher(word);
        try {
            if (age.matches()) {
                return at(now.minus(Long.parseLong(age.group(1)), unit(age.group(2)))
                        .toInstant());
            }
            if (word.equals("today") || word.equals("yesterday") || word.matches("\\d{4}-\\d\\d-\\d\\d")) {
                LocalDate day = switch (word) {
                    case "today" -> now.toLocalDate();
                    case "yesterday" -> now.toLocalDate().minusDays(1);
                    default -> LocalDate.parse(word);
                };
                return between(day, day.plusDays(1), now.getZone());
            }
            if (word.matches("\\d{4}-\\d\\d")) {
                LocalDate month = YearMonth.parse(word).atDay(1);
                return between(month, month.plusMonths(1), now.getZone());
            }
            Optional<Days> days = word.matches("\\d{4}-.*") ? Optional.empty() : Days.named(word, now);
            if (days.isPresent()) {
                return between(days.get().first(), days.get().last().plusDays(1), now.getZone());
            }
            TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                    text.strip().replaceFirst(" ", "T"), ZonedDateTime::from, LocalDateTime::from);
            return at((time instanceof LocalDateTime local ? local.atZone(now.getZone()) : ZonedDateTime.from(time))
                    .toInstant());
        } catch (DateTimeException cause) {
            throw new RekalException(
                    option + " '" + text
                            + "' is not a time. Try 2026-03-01, 2026-03-01T14:30, yesterday, 3d, 'last week' or '2 weeks ago'.",
                    cause);
        }
    }

    private static ChronoUnit unit(String name) {
        return switch (name.charAt(0)) {
            case 'h' -> ChronoUnit.HOURS;
            case 'd' -> ChronoUnit.DAYS;
            case 'w' -> ChronoUnit.WEEKS;
            case 'y' -> ChronoUnit.YEARS;
            default -> name.startsWith("mo") ? ChronoUnit.MONTHS : ChronoUnit.MINUTES;
        };
    }

    private static Span at(Instant time) {
        return new Span(time, time);
    }

    private static Span between(LocalDate first, LocalDate next, ZoneId zone) {
        return new Span(
                first.atStartOfDay(zone).toInstant(),
                next.atStartOfDay(zone).toInstant().minusMillis(1));
    }
}
