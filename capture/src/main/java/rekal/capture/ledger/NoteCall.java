package rekal.capture.ledger;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * One answer of a writer, with all that it had read.
 *
 * @param sessionId that of the family's first session
 * @param basis the ledger's last batch when its prompt was made
 * @param turns the record keys of those in its prompt
 * @param earlier the keys of the calls whose notes were in its prompt
 * @param commits the full hashes of those in its prompt; none also if they are not known
 * @param dropped how many of the reply's notes failed the checks
 */
public record NoteCall(
        UUID key,
        String sessionId,
        String writer,
        Instant time,
        long basis,
        Set<UUID> turns,
        Set<UUID> earlier,
        List<String> commits,
        List<StoredNote> notes,
        int dropped) {
    public NoteCall withUnknownCommits() {
        return new NoteCall(key, sessionId, writer, time, basis, turns, earlier, List.of(), notes, dropped);
    }

    public List<UUID> sources() {
        return Stream.concat(turns.stream(), earlier.stream()).sorted().toList();
    }

    /** The ledger tells how much of each turn there is to read, by which a {@link NoteErasure} knows of a later loss. */
    public List<LedgerRow> rows(Ledger ledger) {
        List<LedgerRow> rows = new ArrayList<>();
        rows.add(LedgerRow.of(Table.NOTE_CALLS, sessionId, key, time, writer, dropped));
        Map<UUID, LedgerRow> latest = new TreeMap<>();
        SealedRows.withKeys(ledger, Table.TURN_RECORDS, turns)
                .forEach(turn -> latest.put(turn.record().recordKey().orElseThrow(), turn.record()));
        latest.forEach((source, turn) -> rows.add(LedgerRow.of(
                Table.NOTE_SOURCES, sessionId, key, source, turn.number("revision"), NoteErasure.lengthOf(turn))));
        earlier.stream()
                .sorted()
                .forEach(source -> rows.add(LedgerRow.of(Table.NOTE_SOURCES, sessionId, key, source, null, null)));
        commits.forEach(commit -> rows.add(CallCommits.rowOf(this, commit)));
        notes.forEach(note -> add(note, rows));
        return rows;
    }

    private void add(StoredNote note, List<LedgerRow> rows) {
        long[] replaces = note.replaces().stream().mapToLong(Long::longValue).toArray();
        rows.add(LedgerRow.of(
                Table.NOTE_RECORDS,
                sessionId,
                note.key(),
                key,
                note.kind().label(),
                note.text(),
                note.weight(),
                note.commit(),
                replaces));
        for (int at = 0; at < note.cites().size(); at++) {
            StoredNote.Citation cited = note.cites().get(at);
            rows.add(LedgerRow.of(Table.NOTE_CITATIONS, sessionId, note.key(), at, cited.turnKey(), cited.text()));
        }
        for (int at = 0; at < note.lines().size(); at++) {
            StoredNote.Anchor lines = note.lines().get(at);
            rows.add(LedgerRow.of(
                    Table.NOTE_LINES,
                    sessionId,
                    note.key(),
                    at,
                    lines.path(),
                    lines.first(),
                    lines.last(),
                    lines.hashes()));
        }
    }
}
