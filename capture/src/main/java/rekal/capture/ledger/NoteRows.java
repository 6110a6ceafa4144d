package rekal.capture.ledger;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All rows of one {@link NoteCall}, with the corrections of its notes. They are shared and erased together.
 *
 * @param rows the call's own first, and each note before its parts
 */
public record NoteRows(UUID call, List<LedgerRow> rows) {
    public static final List<Table> TABLES =
            Stream.of(Table.values()).filter(Table::isOfNotes).toList();

    /** Oldest first. */
    public static List<NoteRows> read(Ledger ledger, Collection<UUID> calls, SealedRows.Origin origin) {
        if (calls.isEmpty()) {
            return List.of();
        }
        String among = Sql.amongKeys(calls);
        return among(TABLES.stream()
                .flatMap(
                        table -> SealedRows.where(ledger, table, belongsTo(table, among) + origin.condition()).stream())
                .map(SealedRow::record)
                .toList());
    }

    private static String belongsTo(Table table, String calls) {
        if (table.indexOf("note_key") >= 0) {
            return "note_key IN (SELECT record_key FROM note_records WHERE call_key IN " + calls + ")";
        }
        return (table == Table.NOTE_CALLS ? "record_key" : "call_key") + " IN " + calls;
    }

    /** Groups the rows of notes among some. One that comes before its call or its note is left out. */
    public static List<NoteRows> among(List<LedgerRow> rows) {
        Map<UUID, NoteRows> calls = new LinkedHashMap<>();
        Map<UUID, NoteRows> byNote = new HashMap<>();
        for (LedgerRow row :
                rows.stream().filter(row -> row.table().isOfNotes()).toList()) {
            if (row.table() == Table.NOTE_CALLS) {
                calls.putIfAbsent(row.owner(), new NoteRows(row.owner(), new ArrayList<>()));
            }
            NoteRows call = (row.get("note_key") == null ? calls : byNote).get(row.owner());
            if (call != null) {
                call.rows.add(row);
                if (row.table() == Table.NOTE_RECORDS) {
                    byNote.putIfAbsent(row.recordKey().orElseThrow(), call);
                }
            }
        }
        return List.copyOf(calls.values());
    }

    /** The {@link LedgerRow#identity} of the note that a correction is of. */
    public static long identityOfNote(LedgerRow correction) {
        return LedgerRow.blank(Table.NOTE_RECORDS)
                .inSession(correction.sessionId())
                .with("record_key", correction.owner())
                .identity();
    }

    public List<LedgerRow> of(Table table) {
        return rows.stream().filter(row -> row.table() == table).toList();
    }

    /** The record keys of those that it read. */
    public Set<UUID> turns() {
        return of(Table.NOTE_SOURCES).stream()
                .filter(source -> source.get("revision") != null)
                .map(LedgerRow::sourceKey)
                .collect(Collectors.toSet());
    }

    public Set<UUID> citedTurns() {
        return of(Table.NOTE_CITATIONS).stream()
                .map(citation -> (UUID) citation.get("turn_key"))
                .collect(Collectors.toSet());
    }

    /** The rows without the words that a person has replaced. A dropped note loses its citations and its lines too. */
    public List<LedgerRow> corrected() {
        Map<UUID, LedgerRow> latest = of(Table.NOTE_CORRECTIONS).stream()
                .collect(Collectors.toMap(
                        LedgerRow::owner,
                        correction -> correction,
                        BinaryOperator.maxBy(Comparator.comparingLong(correction -> correction.number("ts")))));
        return rows.stream()
                .map(row -> {
                    LedgerRow correction = latest.get(
                            row.table() == Table.NOTE_RECORDS ? row.recordKey().orElseThrow() : row.owner());
                    if (correction == null || correction.isSameAs(row)) {
                        return row;
                    }
                    if (row.recordKey().isPresent()) {
                        return row.with("content", null);
                    }
                    return correction.content().isEmpty() ? row.forgotten() : row;
                })
                .toList();
    }
}
