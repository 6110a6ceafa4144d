package rekal.capture.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PatternCheckTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "ACME-\\d{6}",
                "acme_live_[A-Za-z0-9]{32}",
                "(?i)project falcon",
                "\\b\\d{3}-\\d{2}-\\d{4}\\b",
                "\\b\\d{16}\\b",
                "[\\w.-]+\\.corp\\.example\\.net",
                "[\\w.+-]+@customer\\.example",
                "\\b10(\\.\\d{1,3}){3}\\b",
                "(?i)password\\s*[:=]\\s*\\S+",
                "AKIA[0-9A-Z]{16}",
                "(?i)x-vault-token: \\S+",
                "(?i)顧客番号\\d+",
                "(?s)BEGIN LICENCE.*?END LICENCE"
            })
    void aNarrowPatternHoldsAtOnce(String pattern) {
        assertThat(PatternCheck.waiting(List.of(pattern))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ".*",
                "(?s).+",
                "\\w+",
                "e",
                "[a-z]{3,}",
                "\\s",
                "\\d",
                "\\n",
                "(zebra)?",
                "^",
                "\\b",
                "(?i)BECAUSE.*",
                "\\bdatabase\\b",
                "\\Ayes\\z",
                ".{900,}",
                "[^\\x00-\\x7f]{4,}",
                "\\p{Han}",
                "[{}]",
                "\\w+\\(\\)",
                "=>",
                "[A-Za-z0-9/+]{40}",
                "[0-9a-f]{7,}",
                "\\b[0-9a-f]{40}\\b",
                "\\b[0-9a-f]{32}\\b",
                "\\b[0-9a-f]{64}\\b",
                "\\w{25,}",
                "[A-Z_]{20,}",
                "\\S{80,}",
                "\\d{5,}",
                "\\b\\d{10}\\b",
                "[A-Z]+-\\d+",
                "(?i)token|secret|password|auth",
                "(?i)api[_-]?key",
                "[\\w.+-]+@[\\w-]+\\.[a-z]{2,}",
                "[0-9a-f]{8}-[0-9a-f]{4}",
                "\\d{4}-\\d\\d-\\d\\d",
                "\\d+\\.\\d+\\.\\d+",
                "ACME-\\d+|."
            })
    void oneThatMatchesOrdinaryTextWaitsAndDoesNotHoldTheOthersUp(String pattern) {
        assertThat(PatternCheck.waiting(List.of("ZED-\\d+", pattern)))
                .containsOnlyKeys(pattern)
                .containsValue("matches ordinary prose or code");
        assertThat(PatternCheck.fault(pattern)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ACME-(\\d+",
                "(?<=key=)\\w+",
                "*.corp",
                "((a{1000}){1000}){1000}",
                "a{1000}\\Q\\E{1000}\\Q\\E{1000}",
                "(?i)\u1C80",
                "(?i)[a-\u3000]",
                "(?i:[\\x{100}-\\x{2000}])"
            })
    void oneThatCannotBeRunIsNeverUsed(String pattern) {
        assertThat(PatternCheck.fault(pattern)).isPresent();
        assertThat(PatternCheck.waiting(List.of("ZED-\\d+", pattern))).containsOnlyKeys(pattern);
    }

    @Test
    void narrowPatternsWaitWhenThereAreEnoughToListALanguage() {
        List<String> words =
                IntStream.range(0, 400).mapToObj(number -> "zq" + number + "x").toList();
        List<String> alternations = IntStream.range(0, 4)
                .mapToObj(part -> String.join("|", words.subList(part * 100, part * 100 + 100)))
                .toList();

        assertThat(PatternCheck.waiting(words.subList(0, 50))).isEmpty();
        assertThat(PatternCheck.waiting(words.subList(0, 51))).hasSize(51);
        assertThat(PatternCheck.waiting(alternations)).hasSize(4);
    }
}
