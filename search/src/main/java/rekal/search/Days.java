package rekal.search;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import rekal.search.query.DateHint;

/** Some days in a row, both ends included. */
@API(status = INTERNAL)
public record Days(LocalDate first, LocalDate last) {
    /** Those that a text names in English and that is all it says, such as "last week" or "in March". With no year, the latest up to now. */
    public static Optional<Days> named(String text, ZonedDateTime now) {
        return Stream.of(text, "in " + text, "on " + text)
                .flatMap(words -> DateHint.in(words, () -> now).stream())
                .filter(hint -> hint.rest().isEmpty())
                .findFirst()
                .map(hint -> {
                    int years = hint.yearly() ? now.getYear() - hint.first().getYear() : 0;
                    years -= hint.yearly() && hint.first().plusYears(years).isAfter(now.toLocalDate()) ? 1 : 0;
                    return new Days(hint.first().plusYears(years), hint.last().plusYears(years));
                });
    }
}
