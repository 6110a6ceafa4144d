package rekal.engine.share;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import rekal.capture.ledger.DerivedRows;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.Table;

/**
 * The stored rows of one session, from the tables that a pack may have.
 *
 * @param session the session's own row
 * @param rows the others, table by table, so that calls come before their results
 */
record SessionRows(LedgerRow session, List<LedgerRow> rows) {
    /** Reads several sessions with one query for each table, and returns them by id. */
    static Map<String, SessionRows> read(Ledger ledger, Collection<String> ids, SealedRows.Origin origin) {
        Map<String, List<LedgerRow>> rows = Pack.TABLES.stream()
                .filter(table -> table != Table.SESSION_RECORDS)
                .flatMap(table -> SealedRows.ofSessions(ledger, table, ids, origin).stream())
                .map(SealedRow::record)
                .collect(Collectors.groupingBy(LedgerRow::sessionId));
        return SealedRows.ofSessions(ledger, Table.SESSION_RECORDS, ids).stream()
                .map(SealedRow::record)
                .collect(Collectors.toMap(
                        LedgerRow::sessionId,
                        session -> new SessionRows(session, rows.getOrDefault(session.sessionId(), List.of())),
                        (first, _) -> first));
    }

    List<LedgerRow> of(Table table) {
        return rows.stream().filter(row -> row.table() == table).toList();
    }

    /** Each turn at its newest revision. */
    List<LedgerRow> latestTurns() {
        Map<String, LedgerRow> latest = new LinkedHashMap<>();
        of(Table.TURN_RECORDS).forEach(turn -> latest.put(turn.id(), turn));
        return List.copyOf(latest.values());
    }

    /** Whether no turn is missing before the last, as those are that another clone captured. */
    boolean hasNoGap() {
        List<LedgerRow> turns = latestTurns();
        return turns.stream().allMatch(turn -> turn.turnIndex() < turns.size());
    }

    /** With the turns and calls of some identities forgotten, and with them the rows that were derived from them. */
    SessionRows withoutTextOf(Set<Long> identities) {
        Predicate<LedgerRow> unwanted = row -> identities.contains(row.identity());
        return rows.stream().anyMatch(unwanted) ? new SessionRows(session, DerivedRows.forget(rows, unwanted)) : this;
    }
}
