package rekal.capture.ledger;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A person's word on a note. The latest one holds.
 *
 * @param id the note's whole id
 * @param text what the note says from now on; null drops it
 */
public record NoteCorrection(
        String id, String sessionId, UUID note, @Nullable String text) {
    /** One for each note whose id starts so. Notes that are void or dropped are left out. */
    public static List<NoteCorrection> of(Ledger ledger, String idStart, @Nullable String text) {
        return ledger.select(
                "SELECT DISTINCT id, session_id, record_key FROM notes WHERE starts_with(id, ?) ORDER BY id",
                row -> new NoteCorrection(row.text(1), row.text(2), row.key(3), text),
                idStart);
    }

    public void addTo(Batch batch, Instant time) {
        batch.add(LedgerRow.of(Table.NOTE_CORRECTIONS, sessionId, UUID.randomUUID(), note, time, text));
    }
}
