package rekal.engine.copy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Receipt;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.Table;

/**
 * The rows of some batches, cut into frames. What a sync brought is left out: the next sync brings it again, and so text that
 * a teammate takes back is in no copy.
 *
 * @param forgotten all that the user has forgotten, of which this ledger may still hold what was forgotten in another clone
 * @param remains by place, what is left of such rows, where a whole session is needed to tell
 */
record OwnRows(Ledger ledger, List<Receipt> receipts, ForgottenHere forgotten, Map<SealedRow.Place, LedgerRow> remains)
        implements RowLog.Source {
    /** Damage costs a whole frame, and a larger one hardly compresses better. */
    private static final int ROWS_IN_A_FRAME = 500;

    @Override
    public void forEach(Consumer<RowLog.Frame> writer) {
        String clone = Receipt.Origin.of(ledger).getFirst().cloneId();
        Map<String, LedgerRow> sessions = new HashMap<>();
        List<Receipt> own = receipts.stream()
                .filter(receipt -> !Set.of("sync", "forget").contains(receipt.kind()))
                .toList();
        forEachBatch(own, (receipt, stored) -> {
            List<LedgerRow> rows = stored.stream()
                    .map(row -> remains.getOrDefault(row.place(), row.record()))
                    .toList();
            addSessionsOf(rows, sessions);
            for (List<LedgerRow> part : cut(rows)) {
                Stream<LedgerRow> named = part.stream()
                        .map(LedgerRow::sessionId)
                        .distinct()
                        .flatMap(id -> Stream.ofNullable(sessions.get(id)));
                Stream<LedgerRow> rest = part.stream().filter(row -> row.table() != Table.SESSION_RECORDS);
                writer.accept(new RowLog.Frame(
                        !receipt.cloneId().equals(clone),
                        forgotten.remainsOf(Stream.concat(named, rest).toList())));
            }
        });
    }

    private void forEachBatch(List<Receipt> own, BiConsumer<Receipt, List<SealedRow>> reader) {
        Optional<List<SealedRow>> inMemory =
                own.size() == 1 ? ledger.justWritten(own.getFirst().batch()) : Optional.empty();
        if (inMemory.isPresent()) {
            reader.accept(own.getFirst(), inMemory.get());
        } else {
            SealedRows.byBatch(ledger, own, reader);
        }
    }

    private void addSessionsOf(List<LedgerRow> rows, Map<String, LedgerRow> sessions) {
        rows.stream()
                .filter(row -> row.table() == Table.SESSION_RECORDS)
                .forEach(row -> sessions.put(row.sessionId(), row));
        Set<String> earlier = rows.stream()
                .map(LedgerRow::sessionId)
                .filter(id -> !id.isEmpty() && !sessions.containsKey(id))
                .collect(Collectors.toSet());
        if (!earlier.isEmpty()) {
            SealedRows.ofSessions(ledger, Table.SESSION_RECORDS, earlier)
                    .forEach(row -> sessions.put(row.record().sessionId(), row.record()));
        }
    }

    /**
     * Only before a turn, a tool call or a writer's call: the rows of a checkpoint, a tool call's commits and the notes of one
     * call must be merged together.
     */
    private static List<List<LedgerRow>> cut(List<LedgerRow> rows) {
        List<List<LedgerRow>> parts = new ArrayList<>();
        int from = 0;
        for (int at = ROWS_IN_A_FRAME; at < rows.size(); at++) {
            Table table = rows.get(at).table();
            if (at - from >= ROWS_IN_A_FRAME
                    && Set.of(Table.TURN_RECORDS, Table.CALL_RECORDS, Table.NOTE_CALLS)
                            .contains(table)) {
                parts.add(rows.subList(from, at));
                from = at;
            }
        }
        parts.add(rows.subList(from, rows.size()));
        return parts;
    }
}
