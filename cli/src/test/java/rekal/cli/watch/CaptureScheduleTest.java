package rekal.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rekal.capture.reader.FileStamp;

class CaptureScheduleTest {
    private static Map<Path, FileStamp> sized(long bytes) {
        return Map.of(Path.of("a"), new FileStamp(bytes, bytes, 1));
    }

    @Test
    void aCaptureIsDueAfterEnoughGrowthOrEnoughQuiet() {
        CaptureSchedule watch = new CaptureSchedule(100, Duration.ofSeconds(30));
        Instant start = Instant.EPOCH;
        assertThat(watch.isDue(sized(1000), start)).isTrue();
        watch.captured();

        assertThat(watch.isDue(sized(1000), start.plusSeconds(100))).isFalse();
        assertThat(watch.isDue(sized(1399), start.plusSeconds(101))).isFalse();
        assertThat(watch.isDue(sized(1400), start.plusSeconds(102))).isTrue();
        watch.captured();
        assertThat(watch.isDue(sized(1401), start.plusSeconds(103))).isFalse();
        assertThat(watch.isDue(sized(1401), start.plusSeconds(132))).isFalse();
        assertThat(watch.isDue(sized(1401), start.plusSeconds(133))).isTrue();
    }
}
