package rekal.engine.share;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.capture.ledger.LedgerRow;
import rekal.testkit.ReleasedStore;

class PackTest {
    @Test
    void theStoredSamplePackOpens() {
        assertThat(Pack.read(ReleasedStore.sample("pack-1.jsonl.zst")).records())
                .anyMatch(record -> record.content().contains("fixed retry delay"));
    }

    @Test
    void aSessionThatRunsOnIntoTheNextPackOpensItWithItsOwnRow() {
        List<LedgerRow> sample =
                Pack.read(ReleasedStore.sample("pack-1.jsonl.zst")).records();
        LedgerRow session = sample.getFirst();
        LedgerRow turn = new SessionRows(session, sample).latestTurns().getFirst();
        LedgerRow huge = turn.withContent("x".repeat(17 << 20));

        assertThat(Pack.split(List.of(List.of(session, huge, turn, huge), List.of(session, turn))))
                .containsExactly(List.of(session, huge), List.of(session, turn, huge), List.of(session, turn));
    }
}
