package rekal.capture.ledger;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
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
                .flatMap(table -> SealedRows.where(ledger, table, belongsTo(table, among) + origin.condition()).stream())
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
        Map<UUID, NoteRows> byOwner = new HashMap<>();
        for (LedgerRow row : rows.stream().filter(row -> row.table().isOfNotes()).toList()) {
            NoteRows call = row.table() == Table.NOTE_CALLS
                    ? calls.computeIfAbsent(row.owner(), key -> new NoteRows(key, new ArrayList<>()))
                    : byOwner.get(row.owner());
            if (call != null) {
                call.rows.add(row);
                row.recordKey().ifPresent(key -> byOwner.putIfAbsent(key, call));
            }
        }
        return List.copyOf(calls.values());
    }

    public List<LedgerRow> of(Table table) {
        return rows.stream().filter(row -> row.table() == table).toList();
    }
}
