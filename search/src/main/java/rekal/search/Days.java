package rekal.search;

import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.stream.Stream;
import rekal.search.query.DateHint;

/** A range of days, both ends included. */
public record Days(LocalDate first, LocalDate last) {
    /**
     * Parses a text that is nothing but a date in English, such as "last week" or "in March". Without a year, it means
     * the latest such days up to now.
     */
    public static Optional<Days> named(String text, ZonedDateTime now) {
        return Stream.of(text, "in " + text, "on " + text)
                .flatMap(words -> DateHint.in(words, () -> now).stream())
                .filter(hint -> hint.rest().isEmpty())
                .findFirst()
                .map(hint -> latest(hint, now.toLocalDate()));
    }

    private static Days latest(DateHint hint, LocalDate today) {
        if (!hint.yearly()) {
            return new Days(hint.first(), hint.last());
        }
        int years = today.getYear() - hint.first().getYear();
        years -= hint.first().plusYears(years).isAfter(today) ? 1 : 0;
        return new Days(hint.first().plusYears(years), hint.last().plusYears(years));
    }
}
