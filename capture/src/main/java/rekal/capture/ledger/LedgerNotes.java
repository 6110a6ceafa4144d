package rekal.capture.ledger;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Role;

/** Reads the notes of a ledger. Those that are void, or that a person has dropped, are left out. */
public record LedgerNotes(Ledger ledger) {
    /** By the id of each family's first session, in the order in which they were written. */
    public Map<String, List<StoredNote>> of(Collection<String> sessions) {
        String own = " WHERE session_id IN " + Sql.among(sessions);
        // Most captures are of sessions with no note, and so need not join anything.
        if (ledger.number("SELECT count(*) FROM note_records" + own) == 0) {
            return Map.of();
        }
        Map<UUID, List<StoredNote.Citation>> cites = citations(own);
        Map<UUID, List<StoredNote.Anchor>> lines = anchors(own);
        return ledger
                .select(
                        "SELECT record_key, call_key, session_id, kind, text, weight, git_sha, writer, reworded, replaces FROM notes"
                                + own + " ORDER BY batch, seq",
                        row -> new StoredNote(
                                row.key(1),
                                row.key(2),
                                row.text(3),
                                StoredNote.Kind.of(row.text(4)).orElseThrow(),
                                row.text(5),
                                row.integer(6),
                                row.textOrNull(7),
                                row.text(8),
                                row.flag(9),
                                cites.getOrDefault(row.key(1), List.of()),
                                lines.getOrDefault(row.key(1), List.of()),
                                Arrays.stream(row.numbers(10)).boxed().toList()))
                .stream()
                .filter(note -> !note.cites().isEmpty())
                .collect(Collectors.groupingBy(StoredNote::sessionId));
    }

    private Map<UUID, List<StoredNote.Citation>> citations(String own) {
        Map<UUID, List<StoredNote.Citation>> cites = new HashMap<>();
        ledger.forEach(
                "SELECT note_key, turn_key, t.session_id, turn_index, role, epoch_ms(ts), c.content FROM (FROM note_citations"
                        + own
                        + ") c JOIN (SELECT DISTINCT ON (record_key) record_key, session_id, turn_index, role, ts FROM turn_records"
                        + " WHERE record_key IN (SELECT turn_key FROM note_citations" + own + ")) t"
                        + " ON t.record_key = turn_key ORDER BY line_number",
                row -> cites.computeIfAbsent(row.key(1), _ -> new ArrayList<>())
                        .add(new StoredNote.Citation(
                                row.key(2),
                                row.text(3),
                                row.integer(4),
                                Role.of(row.text(5)),
                                row.time(6),
                                row.text(7))));
        return cites;
    }

    private Map<UUID, List<StoredNote.Anchor>> anchors(String own) {
        Map<UUID, List<StoredNote.Anchor>> lines = new HashMap<>();
        ledger.forEach(
                "SELECT note_key, path, first_line, last_line, line_hashes FROM note_lines" + own
                        + " ORDER BY line_number",
                row -> lines.computeIfAbsent(row.key(1), _ -> new ArrayList<>())
                        .add(new StoredNote.Anchor(row.text(2), row.integer(3), row.integer(4), row.numbers(5))));
        return lines;
    }

    /**
     * The record keys of the turns of some families that a writer has answered for. Those of a void call are due again, unless a
     * person has corrected one of its notes: a new one might undo that.
     */
    public Set<UUID> notedTurns(Collection<String> sessions) {
        return Set.copyOf(ledger.select("""
                SELECT source_key FROM note_sources WHERE session_id IN %s AND (
                    call_key NOT IN (FROM void_note_calls)
                    OR call_key IN (SELECT call_key FROM note_records WHERE record_key IN (SELECT note_key FROM note_corrections)))""".formatted(Sql.among(sessions)), row -> row.key(1)));
    }

    /** Whether any of the turns and calls that a prompt was made of was rewound, or has lost text after the batch {@code basis}. */
    public boolean isOutdated(Collection<UUID> sources, long basis) {
        return ledger.number("""
                        SELECT count(*) FROM (
                            SELECT record_key FROM erasures WHERE batch > ?
                            UNION ALL SELECT record_key FROM turns WHERE abandoned
                            UNION ALL FROM void_note_calls)
                        WHERE record_key IN %s""".formatted(Sql.amongKeys(sources)), basis) > 0;
    }

    /** The record keys of the turns that a writer read, and that have expired since. */
    public Set<UUID> expiredSources() {
        return Set.copyOf(ledger.select(
                "SELECT record_key FROM turn_records WHERE content = ? AND record_key IN (SELECT source_key FROM note_sources)",
                row -> row.key(1),
                Redactor.EXPIRED));
    }

    /** The rows of {@code note_calls} whose notes are void. */
    public List<LedgerRow> voidCalls() {
        return SealedRows.where(ledger, Table.NOTE_CALLS, "record_key IN (FROM void_note_calls)").stream()
                .map(SealedRow::record)
                .toList();
    }

    /** The ids of the families whose notes may have become void, or may stand again, by a rewind after a batch. */
    List<String> sessionsReachedByRewinds(long batch) {
        // Few captures have a rewind.
        if (ledger.number("SELECT count(*) FROM rewinds WHERE batch > ?", batch) == 0) {
            return List.of();
        }
        return ledger.select("""
                WITH RECURSIVE reached(session_id, record_key) AS (
                    SELECT session_id, record_key FROM turn_records
                    WHERE session_id IN (SELECT session_id FROM rewinds WHERE batch > ?)
                    UNION SELECT s.session_id, call_key FROM note_sources s JOIN reached ON source_key = record_key)
                SELECT DISTINCT session_id FROM reached""", row -> row.text(1), batch);
    }
}
