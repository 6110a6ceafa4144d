package rekal.capture.ledger;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * One answer of a writer, with all that it had read.
 *
 * @param sessionId that of the family's first session
 * @param basis the ledger's last batch when its prompt was made
 * @param turns the record keys of those in its prompt
 * @param earlier the keys of the calls whose notes were in its prompt
 * @param dropped how many of the reply's notes failed the checks
 */
public record NoteCall(
        UUID key, String sessionId, String writer, Instant time, long basis, Set<UUID> turns, Set<UUID> earlier, List<StoredNote> notes, int dropped) {
    public List<UUID> sources() {
        return Stream.concat(turns.stream(), earlier.stream()).sorted().toList();
    }

    public void addTo(Batch batch) {
        batch.add(LedgerRow.of(Table.NOTE_CALLS, sessionId, key, time, writer, dropped));
        sources().forEach(source -> batch.add(LedgerRow.of(Table.NOTE_SOURCES, sessionId, key, source)));
        notes.forEach(note -> add(note, batch));
    }

    private void add(StoredNote note, Batch batch) {
        long[] replaces = note.replaces().stream().mapToLong(Long::longValue).toArray();
        batch.add(LedgerRow.of(
                Table.NOTE_RECORDS, sessionId, note.key(), key, note.kind().label(), note.text(), note.weight(), note.commit(), replaces));
        for (int at = 0; at < note.cites().size(); at++) {
            StoredNote.Citation cited = note.cites().get(at);
            batch.add(LedgerRow.of(Table.NOTE_CITATIONS, sessionId, note.key(), at, cited.turnKey(), cited.text()));
        }
        for (int at = 0; at < note.lines().size(); at++) {
            StoredNote.Anchor lines = note.lines().get(at);
            batch.add(LedgerRow.of(
                    Table.NOTE_LINES, sessionId, note.key(), at, lines.path(), lines.first(), lines.last(), lines.hashes()));
        }
    }
}
