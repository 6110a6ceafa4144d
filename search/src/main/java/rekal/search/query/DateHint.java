package rekal.search.query;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The days that a query names in English, such as "last week" or "in March".
 *
 * @param words those that name them
 * @param rest the query without those words; empty if it has no other subject
 * @param yearly whether no year was given, so that the days of any year will do
 */
public record DateHint(String words, String rest, LocalDate first, LocalDate last, boolean yearly, ZoneId zone) {
    private static final String MONTH =
            "(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
    private static final String DAY = "(\\d\\d?)(?:st|nd|rd|th)?";
    private static final String YEAR = "(?:,? ?(20\\d\\d))";

    /** A bare month needs one of these words before it, since "may" is also a verb. */
    private static final String LEAD = "(?:in|during|around|of|last|early|late|mid)[ -]";

    private static final List<String> COUNTS =
            List.of("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten");

    private record Range(LocalDate first, LocalDate last, boolean yearly) {}

    private record Form(Pattern pattern, BiFunction<Matcher, LocalDate, Range> days) {
        Form(String regex, BiFunction<Matcher, LocalDate, Range> days) {
            this(Pattern.compile("(?i)(?<![\\w./-])(?:" + regex + ")(?![\\w/(-]|\\.\\w)"), days);
        }
    }

    private static final List<Form> FORMS = List.of(
            new Form("\\d{4}-\\d\\d-\\d\\d", (words, _) -> around(LocalDate.parse(words.group()), "day", false)),
            new Form(
                    DAY + " (?:of )?" + MONTH + YEAR + "?",
                    (words, _) -> named(words.group(3), words.group(2), words.group(1))),
            new Form(
                    MONTH + " " + DAY + YEAR + "?",
                    (words, _) -> named(words.group(3), words.group(1), words.group(2))),
            new Form(MONTH + YEAR, (words, _) -> named(words.group(2), words.group(1), null)),
            new Form(LEAD + MONTH, (words, _) -> named(null, words.group(1), null)),
            new Form(
                    "(?:in|during) (20\\d\\d)",
                    (words, _) -> around(LocalDate.of(Integer.parseInt(words.group(1)), 1, 1), "year", false)),
            new Form("today|this morning", (_, today) -> around(today, "day", false)),
            new Form("yesterday|last night", (_, today) -> ago(today, 1, 1, "day")),
            new Form("(this|last) (week|month|year)", (words, today) -> {
                int count = words.group(1).equalsIgnoreCase("last") ? 1 : 0;
                return ago(today, count, count, words.group(2));
            }),
            new Form(
                    "(\\d{1,3}|a|(?:a )?(?:few|couple(?: of)?)|" + String.join("|", COUNTS)
                            + ") (day|week|month|year)s? ago",
                    (words, today) -> ago(today, words.group(1).toLowerCase(Locale.ROOT), words.group(2))),
            new Form(
                    "(?:last|on) ((?:mon|tues|wednes|thurs|fri|satur|sun)day)",
                    (words, today) -> around(
                            today.with(TemporalAdjusters.previous(
                                    DayOfWeek.valueOf(words.group(1).toUpperCase(Locale.ROOT)))),
                            "day",
                            false)));

    /** The first date outside quotation marks. {@code now} is asked only if there is one. */
    public static Optional<DateHint> in(String query, Supplier<ZonedDateTime> now) {
        for (Form form : FORMS) {
            Matcher words = form.pattern().matcher(query);
            if (words.find() && !ParsedQuery.isQuoted(query, words.start()) && !isVerb(words.group())) {
                ZonedDateTime moment = now.get();
                String rest = query.substring(0, words.start()) + query.substring(words.end());
                try {
                    Range days = form.days().apply(words, moment.toLocalDate());
                    return Optional.of(new DateHint(
                            words.group(),
                            ParsedQuery.namesAnything(rest) || rest.contains("\"") ? rest : "",
                            days.first(),
                            days.last(),
                            days.yearly(),
                            moment.getZone()));
                } catch (DateTimeException _) {
                    // "may 45" is no date.
                }
            }
        }
        return Optional.empty();
    }

    /** As in "hook 2 may fail". */
    private static boolean isVerb(String words) {
        return words.matches("\\d\\d? may|may \\d\\d?");
    }

    /** The start and end of each period that is meant between two times, in epoch milliseconds. */
    public List<long[]> spans(long from, long to) {
        int firstYear =
                yearly ? LocalDate.ofInstant(Instant.ofEpochMilli(from), zone).getYear() - 1 : first.getYear();
        int lastYear =
                yearly ? LocalDate.ofInstant(Instant.ofEpochMilli(to), zone).getYear() : first.getYear();
        // A transcript with an absurd time must not cost a span for each of its years.
        return IntStream.rangeClosed(Math.max(firstYear, lastYear - 100), lastYear)
                .map(year -> year - first.getYear())
                .mapToObj(years -> new long[] {
                    startOf(first.plusYears(years)),
                    startOf(last.plusYears(years).plusDays(1))
                })
                .toList();
    }

    private long startOf(LocalDate day) {
        return day.atStartOfDay(zone).toInstant().toEpochMilli();
    }

    private static Range named(@Nullable String year, String month, @Nullable String day) {
        String name = month.toUpperCase(Locale.ROOT);
        LocalDate date = LocalDate.of(
                // Any leap year, which has every day.
                year == null ? 2000 : Integer.parseInt(year),
                Arrays.stream(Month.values())
                        .filter(each -> each.name().startsWith(name))
                        .findFirst()
                        .orElseThrow(),
                day == null ? 1 : Integer.parseInt(day));
        return around(date, day == null ? "month" : "day", year == null);
    }

    private static Range ago(LocalDate today, String count, String unit) {
        if (count.contains("few") || count.contains("couple")) {
            return ago(today, 2, 5, unit);
        }
        int number =
                Character.isDigit(count.charAt(0)) ? Integer.parseInt(count) : Math.max(1, COUNTS.indexOf(count) + 1);
        return ago(today, number, number, unit);
    }

    private static Range ago(LocalDate today, int least, int most, String unit) {
        ChronoUnit step = ChronoUnit.valueOf(unit.toUpperCase(Locale.ROOT) + "S");
        return new Range(
                around(today.minus(most, step), unit, false).first(),
                around(today.minus(least, step), unit, false).last(),
                false);
    }

    /** The calendar day, week, month or year that holds a date. */
    private static Range around(LocalDate date, String unit, boolean yearly) {
        ChronoUnit step = ChronoUnit.valueOf(unit.toUpperCase(Locale.ROOT) + "S");
        LocalDate first = switch (step) {
            case WEEKS -> date.with(DayOfWeek.MONDAY);
            case MONTHS -> date.withDayOfMonth(1);
            case YEARS -> date.withDayOfYear(1);
            default -> date;
        };
        return new Range(first, first.plus(1, step).minusDays(1), yearly);
    }
}
