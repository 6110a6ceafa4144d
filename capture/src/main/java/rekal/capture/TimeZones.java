package rekal.capture;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAdjusters;
import java.time.zone.ZoneOffsetTransition;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code TZ} as the C library does. Java knows only its names of regions, and takes the sign of {@code GMT+3} the other way. */
final class TimeZones {
    private static final String NAME = "(?:[A-Za-z]{3,}|<[\\w+-]+>)";
    private static final String TIME = "[+-]?\\d{1,3}(?::\\d\\d){0,2}";
    private static final Pattern POSIX = Pattern.compile(NAME + "(?<standard>" + TIME + ")(?:(?<summerName>" + NAME
            + ")(?<summer>" + TIME + ")?(?:,(?<start>[^,]+),(?<end>[^,]+))?)?");
    private static final Pattern RULE = Pattern.compile(
            "(?:M(?<month>\\d\\d?)\\.(?<week>[1-5])\\.(?<weekday>[0-6])|(?<julian>J)?(?<day>\\d{1,3}))(?:/(?<time>"
                    + TIME + "))?");
    private static final int HOUR = 3600;

    private TimeZones() {}

    /** UTC for a value that means nothing. */
    static ZoneId of(String value) {
        String text = value.replaceFirst("^:", "");
        try {
            String region = regionOf(text);
            if (ZoneId.getAvailableZoneIds().contains(region)) {
                return ZoneId.of(region);
            }
            if (text.equals("/etc/localtime")) {
                return ZoneId.systemDefault();
            }
            Matcher posix = POSIX.matcher(text);
            return posix.matches() ? of(posix) : ZoneId.of(text, ZoneId.SHORT_IDS);
        } catch (DateTimeException _) {
            return ZoneOffset.UTC;
        }
    }

    /** A zone's file is named for its region, or is a link to such a file. */
    private static String regionOf(String text) {
        String name;
        try {
            name = text.startsWith("/") ? Path.of(text).toRealPath().toString() : text;
        } catch (IOException _) {
            name = text;
        }
        return name.replaceFirst("^(?:/.*/zoneinfo[^/]*/)?(?:posix/|right/)?", "");
    }

    /** A zone cannot be given rules of its own, so this finds a region that has the same. Failing that, today's offset must do. */
    private static ZoneId of(Matcher posix) {
        ZoneOffset standard = ZoneOffset.ofTotalSeconds(-seconds(posix.group("standard")));
        if (posix.group("summerName") == null) {
            return standard;
        }
        ZoneOffset summer = ZoneOffset.ofTotalSeconds(
                posix.group("summer") == null ? standard.getTotalSeconds() + HOUR : -seconds(posix.group("summer")));
        Instant start = change(requireNonNullElse(posix.group("start"), "M3.2.0"), standard);
        Instant end = change(requireNonNullElse(posix.group("end"), "M11.1.0"), summer);
        Optional<ZoneId> region = ZoneId.getAvailableZoneIds().stream()
                .sorted()
                .map(ZoneId::of)
                .filter(zone -> changes(zone, start, summer) && changes(zone, end, standard))
                .findFirst();
        Instant now = Instant.now();
        // In the south, summer ends earlier in the year than it starts.
        boolean isSummer =
                start.isBefore(end) ? now.isAfter(start) && now.isBefore(end) : now.isAfter(start) || now.isBefore(end);
        return region.orElse(isSummer ? summer : standard);
    }

    private static boolean changes(ZoneId zone, Instant when, ZoneOffset to) {
        ZoneOffsetTransition next = zone.getRules().nextTransition(when.minusSeconds(1));
        return next != null
                && next.getInstant().equals(when)
                && next.getOffsetAfter().equals(to);
    }

    /** When a rule such as {@code M3.5.0/2} changes the clocks this year. */
    private static Instant change(String text, ZoneOffset before) {
        Matcher rule = RULE.matcher(text);
        if (!rule.matches()) {
            throw new DateTimeException(text);
        }
        return dayOf(rule, Year.now(before))
                .atStartOfDay()
                .toInstant(before)
                .plusSeconds(seconds(requireNonNullElse(rule.group("time"), "2")));
    }

    private static LocalDate dayOf(Matcher rule, Year year) {
        if (rule.group("month") == null) {
            int day = Integer.parseInt(rule.group("day"));
            // With a J, days count from one and leave out February 29.
            return rule.group("julian") == null
                    ? year.atDay(1).plusDays(day)
                    : Year.of(1970).atDay(day).withYear(year.getValue());
        }
        int week = Integer.parseInt(rule.group("week"));
        DayOfWeek weekday = DayOfWeek.SUNDAY.plus(Integer.parseInt(rule.group("weekday")));
        return year.atMonth(Integer.parseInt(rule.group("month")))
                .atDay(1)
                .with(TemporalAdjusters.dayOfWeekInMonth(week == 5 ? -1 : week, weekday));
    }

    private static int seconds(String time) {
        int seconds = 0;
        int unit = HOUR;
        for (String part : time.replaceFirst("^[+-]", "").split(":", -1)) {
            seconds += Integer.parseInt(part) * unit;
            unit /= 60;
        }
        return time.startsWith("-") ? -seconds : seconds;
    }
}
