package rekal.search.query;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathPatternTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "src/a/Retry.java|true",
                "src|true",
                "src/|true",
                "Retry.java|true",
                "*.java|true",
                "src/**/*.java|true",
                "src/a/**/Retry.*|true",
                "**/{Retry,Other}.java|true",
                "src/[a-z]/R?try.java|true",
                "src/*.java|false",
                "sr|false",
                "a/Retry.java|false",
                "Retry|false",
                "[|false",
                "{a,|false",
                "(\\|false"
            })
    void matchesPathsFoldersAndGlobs(String pattern, boolean matches) {
        assertThat(new PathPattern(pattern).test("src/a/Retry.java")).isEqualTo(matches);
    }

    @Test
    void takesBracketsInANameAsTheyAre() {
        assertThat(new PathPattern("pages/[id].tsx")).accepts("pages/[id].tsx");
    }
}
