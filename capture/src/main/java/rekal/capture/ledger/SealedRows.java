package rekal.capture.ledger;

import java.sql.Array;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** Reads and appends whole rows of the growing tables. */
public final class SealedRows {
    private static final int AT_A_TIME = 20_000;
    private static final int SESSIONS_AT_A_TIME = 250;
    private static final UUID NO_SALT = new UUID(0, 0);

    private SealedRows() {}

    /** The rows that meet a condition in SQL, in the order of the ledger. */
    static List<SealedRow> where(Ledger ledger, Table table, String condition) {
        List<Table.Column> columns = table.columns();
        String selected = columns.stream()
                .map(column ->
                        column.type() == Table.Type.TIMESTAMP ? "epoch_us(" + column.name() + ")" : column.name())
                .collect(Collectors.joining(", "));
        int seal = columns.size();
        return ledger.select(
                "SELECT " + selected + ", batch, coalesce(seq, -1), salt, hash FROM " + table.label() + " WHERE "
                        + condition + " ORDER BY batch, seq",
                row -> {
                    @Nullable Object[] values = new Object[seal];
                    for (int at = 0; at < seal; at++) {
                        values[at] = switch (row.value(at + 1)) {
                            case null -> null;
                            case Number number -> number.longValue();
                            case Array _ -> row.numbers(at + 1);
                            case Object other -> other;
                        };
                    }
                    return new SealedRow(
                            new LedgerRow(table, values),
                            row.number(seal + 1),
                            row.integer(seal + 2),
                            row.value(seal + 3) instanceof UUID salt ? salt : NO_SALT,
                            row.bytes(seal + 4));
                });
    }

    /** Whose rows are wanted. */
    public enum Origin {
        ANY,
        /** Captured or imported here. */
        THIS_CLONE,
        /** Brought by a sync. */
        TEAMMATES;

        /** To follow another condition in SQL. */
        String condition() {
            return switch (this) {
                case ANY -> "";
                case THIS_CLONE -> " AND batch IN (SELECT batch FROM batches WHERE kind <> 'sync')";
                case TEAMMATES -> " AND batch IN (SELECT batch FROM batches WHERE kind = 'sync')";
            };
        }
    }

    public static List<SealedRow> all(Ledger ledger, Table table) {
        return where(ledger, table, "true");
    }

    public static List<SealedRow> all(Ledger ledger, Table table, Origin origin) {
        return where(ledger, table, "true" + origin.condition());
    }

    /** The rows of one table that are about some sessions. */
    public static List<SealedRow> ofSessions(Ledger ledger, Table table, Collection<String> ids) {
        return ofSessions(ledger, table, ids, Origin.ANY);
    }

    public static List<SealedRow> ofSessions(Ledger ledger, Table table, Collection<String> ids, Origin origin) {
        return table.sessionColumn()
                .map(column -> where(ledger, table, column + " IN " + Sql.among(ids) + origin.condition()))
                .orElse(List.of());
    }

    /** The rows of one table that have some record keys. */
    public static List<SealedRow> withKeys(Ledger ledger, Table table, Collection<UUID> keys) {
        return withKeys(ledger, table, keys, Origin.ANY);
    }

    public static List<SealedRow> withKeys(Ledger ledger, Table table, Collection<UUID> keys, Origin origin) {
        String condition = "record_key IN " + Sql.amongKeys(keys) + origin.condition();
        // To select whole rows DuckDB reads every row's text, and the keys of a new pack are mostly not there.
        return keys.isEmpty() || ledger.number("SELECT count(*) FROM " + table.label() + " WHERE " + condition) == 0
                ? List.of()
                : where(ledger, table, condition);
    }

    /** All rows about one session, table by table. */
    public static List<SealedRow> ofSession(Ledger ledger, String id) {
        return Table.of(ledger).stream()
                .flatMap(table -> ofSessions(ledger, table, List.of(id)).stream())
                .toList();
    }

    /** Passes all rows about each of some sessions, table by table. Many sessions share their queries, each of which scans a table. */
    public static void bySession(Ledger ledger, Collection<String> ids, Consumer<List<SealedRow>> reader) {
        List<Table> tables = Table.of(ledger);
        ids.stream().gather(Gatherers.windowFixed(SESSIONS_AT_A_TIME)).forEachOrdered(some -> {
            tables.stream()
                    .flatMap(table -> ofSessions(ledger, table, some).stream())
                    .collect(Collectors.groupingBy(row -> row.record().sessionId(), TreeMap::new, Collectors.toList()))
                    .values()
                    .forEach(reader);
            ledger.trim();
        });
    }

    /** The rows of one table that lost text after a batch. */
    public static List<SealedRow> erasedSince(Ledger ledger, Table table, long batch) {
        return where(
                ledger,
                table,
                "(batch, seq) IN (SELECT (row_batch, row_seq) FROM erasures WHERE batch > " + batch + ")");
    }

    /** By session, the last batch in which this clone itself added to it. */
    public static Map<String, Long> lastOwnBatches(Ledger ledger) {
        Map<String, Long> batches = new HashMap<>();
        ledger.forEach("""
                SELECT session_id, max(batch) FROM (SELECT session_id, batch FROM turn_records
                    UNION ALL SELECT session_id, batch FROM call_records UNION ALL SELECT session_id, batch FROM result_records
                    UNION ALL SELECT session_id, batch FROM rewinds)
                WHERE batch IN (SELECT batch FROM batches WHERE kind <> 'sync') GROUP BY ALL""", row -> batches.put(row.text(1), row.number(2)));
        return batches;
    }

    /** Passes each batch with its rows in their order. Only a few batches are in memory at a time. */
    public static void byBatch(Ledger ledger, List<Receipt> receipts, BiConsumer<Receipt, List<SealedRow>> reader) {
        List<Table> tables = Table.of(ledger);
        for (int from = 0, to = 0; from < receipts.size(); from = to) {
            for (long rows = 0; to < receipts.size() && rows < AT_A_TIME; to++) {
                rows += receipts.get(to).rows();
            }
            String range = "batch BETWEEN " + receipts.get(from).batch() + " AND "
                    + receipts.get(to - 1).batch();
            Map<Long, List<SealedRow>> batches = tables.stream()
                    .flatMap(table -> where(ledger, table, range).stream())
                    .sorted(Comparator.comparingInt(SealedRow::seq))
                    .collect(Collectors.groupingBy(SealedRow::batch));
            receipts.subList(from, to)
                    .forEach(receipt -> reader.accept(receipt, batches.getOrDefault(receipt.batch(), List.of())));
            ledger.trim();
        }
    }

    static void append(Ledger ledger, List<SealedRow> rows) {
        rows.stream()
                .collect(Collectors.groupingBy(row -> row.record().table()))
                .forEach((table, own) -> {
                    List<Table.Column> columns = table.columns();
                    ledger.append(table.label(), appender -> {
                        for (SealedRow row : own) {
                            appender.beginRow();
                            for (int at = 0; at < columns.size(); at++) {
                                append(
                                        appender,
                                        columns.get(at).type(),
                                        row.record().values()[at]);
                            }
                            appender.append(row.batch())
                                    .append(row.seq())
                                    .append(row.salt())
                                    .append(row.hash())
                                    .endRow();
                        }
                    });
                });
    }

    private static DuckDBAppender append(DuckDBAppender appender, Table.Type type, @Nullable Object value)
            throws SQLException {
        return value == null
                ? appender.appendNull()
                : switch (type) {
                    case VARCHAR -> appender.append((String) value);
                    case INTEGER -> appender.append(((Long) value).intValue());
                    case BIGINT -> appender.append(((Long) value).longValue());
                    case TIMESTAMP -> appender.appendEpochMicros((Long) value);
                    case BOOLEAN -> appender.append(((Boolean) value).booleanValue());
                    case UUID -> appender.append((UUID) value);
                    case LIST -> appender.append((long[]) value);
                };
    }
}
