package rekal.search.report;

import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.util.Optional;
import java.util.stream.Stream;

/** A unit of the calendar, in UTC, so that every teammate gets the same figures. Its labels sort by time. */
public enum Period {
    WEEK("\\d{4}-W\\d\\d"),
    MONTH("\\d{4}-(0[1-9]|1[0-2])"),
    QUARTER("\\d{4}-Q[1-4]"),
    YEAR("\\d{4}");

    private final String form;

    Period(String form) {
        this.form = form;
    }

    /** The kind that has a label such as 2026-Q1. */
    public static Optional<Period> ofLabel(String label) {
        return Stream.of(values()).filter(period -> label.matches(period.form)).findFirst();
    }

    public String label(Instant time) {
        LocalDate day = LocalDate.ofInstant(time, ZoneOffset.UTC);
        return switch (this) {
            case WEEK -> {
                int week = day.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
                yield day.get(IsoFields.WEEK_BASED_YEAR) + (week < 10 ? "-W0" : "-W") + week;
            }
            case MONTH -> YearMonth.from(day).toString();
            case QUARTER -> day.getYear() + "-Q" + day.get(IsoFields.QUARTER_OF_YEAR);
            case YEAR -> Integer.toString(day.getYear());
        };
    }
}
