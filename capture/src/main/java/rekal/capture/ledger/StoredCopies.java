package rekal.capture.ledger;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Event;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;

/** Finds the stored records that are copies, and their originals. */
public record StoredCopies(Ledger ledger) {
    /** A copied turn, at its newest revision. */
    public record Copy(NewRows.TurnPlace place, Event.Turn turn) {}

    /**
     * The key of the row of {@code repeats} that marks a stored record as doubled: it was found to be a copy only after it
     * was sealed. Given the mark's key, it returns the record's.
     */
    public static UUID markOf(UUID key) {
        return new UUID(key.getMostSignificantBits(), ~key.getLeastSignificantBits());
    }

    /** By key, the session of each turn and call that is marked as doubled, and still has some of its text. */
    public Map<UUID, String> doubled() {
        List<UUID> keys =
                ledger.select("SELECT record_key FROM repeats WHERE record_key IS NOT NULL", row -> markOf(row.key(1)));
        Map<UUID, String> sessions = new HashMap<>();
        if (!keys.isEmpty()) {
            Stream.of(Table.TURN_RECORDS, Table.CALL_RECORDS)
                    .flatMap(table -> SealedRows.withKeys(ledger, table, keys).stream())
                    .map(SealedRow::record)
                    .filter(row -> !row.isForgotten() && !row.isExpired())
                    .forEach(row -> sessions.put(row.recordKey().orElseThrow(), row.sessionId()));
        }
        return sessions;
    }

    /** The turns that one agent copied from another's session, and that still have their text. */
    public List<Copy> all() {
        // Most ledgers have none, and need not have their texts read.
        List<String> sessions = ledger.select(
                "SELECT DISTINCT session_id FROM turn_records WHERE parent_key IN "
                        + Sql.amongKeys(List.of(Event.Turn.COPIED)),
                row -> row.text(1));
        if (sessions.isEmpty()) {
            return List.of();
        }
        return ledger.select(
                """
                SELECT t.id, session_id, turn_index, revision, source, native_id, record_key, role, content, epoch_ms(ts), t.branch
                FROM turn_records t JOIN session_records s ON s.id = session_id WHERE session_id IN %s AND parent_key IN %s
                QUALIFY revision = max(revision) OVER (PARTITION BY t.id) AND content NOT IN (?, ?, ?)""".formatted(Sql.among(sessions), Sql.amongKeys(List.of(Event.Turn.COPIED))),
                row -> new Copy(
                        new NewRows.TurnPlace(row.text(1), row.text(2), row.integer(3), row.integer(4)),
                        new Event.Turn(
                                new SessionRef(row.text(5), row.text(6), null, false),
                                row.key(7),
                                Role.of(row.text(8)),
                                row.text(9),
                                row.time(10),
                                row.textOrNull(11),
                                Event.Turn.COPIED)),
                Redactor.FORGOTTEN,
                Redactor.EXPIRED,
                Redactor.NOT_SHARED);
    }

    /** Those of some texts that are turns of any agent but one. */
    public List<String> saidByOthers(String source, Collection<String> texts) {
        return ledger.select(
                "SELECT DISTINCT content FROM turn_records WHERE content IN " + Sql.LIST
                        + " AND session_id IN (SELECT id FROM session_records WHERE source <> ?)",
                row -> row.text(1),
                Sql.list(texts),
                source);
    }
}
