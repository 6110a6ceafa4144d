package rekal.capture.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class NoteErasureOfOutlinesTest {
    private static final UUID TURN = new UUID(1, 1);
    private static final UUID CALL = new UUID(2, 2);

    private static boolean erasesTheNotes(UnaryOperator<LedgerRow> change) {
        LedgerRow outline =
                LedgerRow.blank(Table.TURN_RECORDS).with("record_key", TURN).outline();
        LedgerRow source = LedgerRow.of(Table.NOTE_SOURCES, "session", CALL, TURN, 0, 40);
        NoteErasure notes = new NoteErasure();
        notes.add(outline, change.apply(outline));
        notes.add(source, source);
        return notes.remains()
                .apply(LedgerRow.of(Table.NOTE_CALLS, "session", CALL, Instant.EPOCH, "writer", 0))
                .isForgotten();
    }

    @Test
    void aTurnThatWasNotSharedTakesItsNotesAlongOnlyIfItIsForgotten() {
        assertThat(erasesTheNotes(LedgerRow::forgotten)).isTrue();
        assertThat(erasesTheNotes(LedgerRow::expired)).isFalse();
    }
}
