package rekal.engine.share;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GoneRefsTest {
    @Test
    void aRefIsNamedForAWhileFromWhenItWasFirstMissed(@TempDir Path directory) {
        ShareState state = new ShareState(directory);
        state.read.put("left", Tip.NONE);
        state.read.put("stays", Tip.NONE);
        GoneRefs gone = new GoneRefs(state);
        Instant first = Instant.parse("2026-03-01T00:00:00Z");
        Instant later = first.plus(Duration.ofDays(15));

        gone.update(Set.of(Remote.PACKS + "stays"), first);
        assertThat(gone.recent(first)).containsExactly("left");
        gone.update(Set.of(), later);
        assertThat(gone.recent(later)).containsExactly("stays");
        gone.update(Set.of(Remote.PACKS + "stays"), later);
        assertThat(gone.recent(later)).isEmpty();
    }
}
