package rekal.engine.share;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.capture.ledger.BadInput;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.NoteRows;
import rekal.capture.ledger.RecordCodec;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.Table;
import rekal.capture.text.Terminal;

/** Checks the notes of a pack, which anyone who may push can have written. A call that fails is left out, and the turns are not. */
final class IncomingNotes {
    /** Well above what a writer or a person may say, since a mark can be longer than the secret that it replaces. */
    private static final int LONGEST_TEXT = 1200;

    private IncomingNotes() {}

    /** Empty unless some records are the rows of one call, which name no other note and cite no turn that it did not read. */
    static Optional<NoteRows> read(Json records) {
        try {
            List<LedgerRow> rows =
                    records.items().stream().map(RecordCodec::read).toList();
            return NoteRows.among(rows).stream()
                    .findFirst()
                    .filter(call -> call.rows().size() == rows.size()
                            && call.turns().containsAll(call.citedTurns())
                            && Stream.of(Table.NOTE_CALLS, Table.NOTE_RECORDS, Table.NOTE_CORRECTIONS)
                                    .flatMap(table -> call.of(table).stream())
                                    .flatMap(row -> row.words().stream())
                                    .allMatch(IncomingNotes::isOneLine));
        } catch (BadInput _) {
            return Optional.empty();
        }
    }

    private static boolean isOneLine(String text) {
        return text.length() <= LONGEST_TEXT && text.lines().count() <= 1 && text.equals(Terminal.safe(text));
    }

    /**
     * A pack's rows without the calls that cite a turn which neither it nor the ledger has, and without those that would
     * change this clone's own notes.
     */
    static List<LedgerRow> fitting(List<LedgerRow> rows, Ledger ledger) {
        List<NoteRows> calls = NoteRows.among(rows);
        Set<UUID> cited =
                calls.stream().flatMap(call -> call.citedTurns().stream()).collect(Collectors.toSet());
        Set<UUID> turns = keysOf(Stream.concat(
                rows.stream().filter(row -> row.table() == Table.TURN_RECORDS),
                SealedRows.withKeys(ledger, Table.TURN_RECORDS, cited).stream().map(SealedRow::record)));
        Set<UUID> keys = keysOf(calls.stream().flatMap(call -> call.rows().stream()));
        Set<UUID> own = keysOf(Stream.of(Table.NOTE_CALLS, Table.NOTE_RECORDS)
                .flatMap(table -> SealedRows.withKeys(ledger, table, keys, SealedRows.Origin.THIS_CLONE).stream())
                .map(SealedRow::record));
        return Stream.concat(
                        rows.stream().filter(row -> !row.table().isOfNotes()),
                        calls.stream()
                                .filter(call -> turns.containsAll(call.citedTurns()))
                                .filter(call -> Collections.disjoint(own, keysOf(call.rows().stream())))
                                .flatMap(call -> call.rows().stream()))
                .toList();
    }

    private static Set<UUID> keysOf(Stream<LedgerRow> rows) {
        return rows.flatMap(row -> row.recordKey().stream()).collect(Collectors.toSet());
    }
}
