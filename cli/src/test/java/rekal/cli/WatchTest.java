package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import rekal.capture.reader.FileStamp;
import rekal.cli.watch.CaptureSchedule;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;

class WatchTest extends InRepository {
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

    @Test
    @Timeout(60)
    void workThatIsNeverCommittedIsKeptUntilCleanEndsTheWatch() throws Exception {
        repository.commit("a.txt");
        repository.checkpoint();
        ClaudeTranscript session = repository.claude().human("first");
        FutureTask<Output> watching = new FutureTask<>(() -> repository.rekal("watch", "--tokens", "50"));
        Thread.ofPlatform().daemon().start(watching);
        for (int turns = 1; turns <= 2; turns++) {
            while (repository.rows("FROM turns").size() < turns) {
                Thread.sleep(100);
            }
            session.assistant("word ".repeat(50));
        }
        assertThat(repository.rows("FROM checkpoints")).isEmpty();
        repository.rekal("clean").succeeded();

        assertThat(watching.get().succeeded().err()).contains("1 session(s) captured");
    }
}
