package rekal.capture.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rekal.capture.RekalException;
import rekal.capture.git.Settings;

class RetentionTest {
    private static final Instant NOW = Instant.parse("2026-08-31T12:00:00Z");

    @Test
    void aPeriodIsCountedBackByTheCalendar() {
        Map.of(
                        "90d", "2026-06-02",
                        " 90 Days ", "2026-06-02",
                        "1 day", "2026-08-30",
                        "12w", "2026-06-08",
                        "2.weeks", "2026-08-17",
                        "6mo", "2026-02-28",
                        "18 months", "2025-02-28",
                        "1Y", "2025-08-31")
                .forEach((text, day) -> {
                    Retention period = Retention.parse(text);
                    assertThat(period.cutoff(NOW)).as(text).isEqualTo(day + "T12:00:00Z");
                    assertThat(Retention.parse(period.toString())).isEqualTo(period);
                });
        assertThat(Retention.parse("1y")).hasToString("1 year");
    }

    @Test
    void talkIsKeptForeverUnlessAPeriodIsSet() {
        assertThat(Settings.DEFAULTS.keep()).isEqualTo(Retention.FOREVER).hasToString("forever");
        assertThat(new Settings(Map.of("rekal.keep", List.of("90d", "Forever")), Map.of(), PolicyState.NONE).keep())
                .isEqualTo(Retention.FOREVER);
        assertThat(Retention.parse("99999y").isShorterThan(Retention.FOREVER, NOW))
                .isTrue();
    }

    @Test
    void nothingIsGuessed() {
        Map.of(
                        "minutes or months", List.of("6m", "6 M"),
                        "no unit", List.of("90"),
                        "keep nothing", List.of("0", "0d", "00 days", "-1", "-30d"),
                        "no period", List.of("", "true", "never", "off", "1.5y", "12h", "1y 6mo", "99999999999d", "d"))
                .forEach((fault, texts) -> texts.forEach(text -> assertThatThrownBy(() -> Retention.parse(text))
                        .as(text)
                        .isInstanceOf(RekalException.class)
                        .hasMessageContainingAll("'" + text + "'", fault, "nothing expires", "90d")));
    }

    @Test
    void periodsCompareByWhatTheyKeep() {
        assertThat(Retention.parse("12w").isShorterThan(Retention.parse("90d"), NOW))
                .isTrue();
        assertThat(Retention.parse("13w").isShorterThan(Retention.parse("90d"), NOW))
                .isFalse();
        assertThat(Retention.parse("12mo").isShorterThan(Retention.parse("1y"), NOW))
                .isFalse();
    }

    @Test
    void theGraceIsATenthAndAtMostAWeek() {
        assertThat(Retention.parse("30d").grace()).isEqualTo(Duration.ofDays(3));
        assertThat(Retention.parse("1d").grace()).isEqualTo(Duration.ofMinutes(144));
        assertThat(Retention.parse("90d").grace()).isEqualTo(Duration.ofDays(7));
        assertThat(Retention.FOREVER.grace()).isEqualTo(Duration.ofDays(7));
    }
}
