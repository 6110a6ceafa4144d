package rekal.search.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DateHintTest {
    /** A Wednesday. */
    private static final ZonedDateTime NOW = ZonedDateTime.parse("2026-04-15T10:00:00+02:00[Europe/Berlin]");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            retry fix last week           | 2026-04-06 | 2026-04-12 | retry fix
            retry fix this month          | 2026-04-01 | 2026-04-30 | retry fix
            Yesterday retry fix           | 2026-04-14 | 2026-04-14 | retry fix
            retry fix three days ago      | 2026-04-12 | 2026-04-12 | retry fix
            retry fix a few weeks ago     | 2026-03-09 | 2026-04-05 | retry fix
            retry fix on Friday           | 2026-04-10 | 2026-04-10 | retry fix
            retry fix 3rd of March, 2025  | 2025-03-03 | 2025-03-03 | retry fix
            retry fix Sept 9 2025         | 2025-09-09 | 2025-09-09 | retry fix
            retry fix may 2025            | 2025-05-01 | 2025-05-31 | retry fix
            retry fix in February         | 2000-02-01 | 2000-02-29 | retry fix
            retry fix in 2025             | 2025-01-01 | 2025-12-31 | retry fix
            retry fix 2026-03-01          | 2026-03-01 | 2026-03-01 | retry fix
            what did we do yesterday      | 2026-04-14 | 2026-04-14 | ''
            """)
    void readsTheDaysAndLeavesTheSubject(String query, LocalDate first, LocalDate last, String rest) {
        DateHint hint = DateHint.in(query, () -> NOW).orElseThrow();

        assertThat(List.of(hint.first(), hint.last(), hint.rest().strip())).containsExactly(first, last, rest);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "it may fail",
                "a buffer of 2048",
                "may 45",
                "hook 2 may fail",
                "today() is slow",
                "April 31",
                "2026-13-40",
                "the \"last week\" label",
                "today.go",
                "src/today",
                "is_today",
                "the decoder marks 3"
            })
    void takesNoOtherWordsForADate(String query) {
        assertThat(DateHint.in(query, () -> NOW)).isEmpty();
    }
}
