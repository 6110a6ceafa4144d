package rekal.capture.ledger;

import java.sql.Array;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** Reads and appends whole rows of the growing tables. */
public final class Rows {
    private static final int AT_A_TIME = 20_000;
    private static final UUID NO_SALT = new UUID(0, 0);

    private Rows() {}

    /** The rows that meet a condition in SQL, in the order of the ledger. */
    public static List<Sealed> where(Ledger ledger, Table table, String condition) {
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
                    return new Sealed(
                            new Fact(table, values),
                            row.number(seal + 1),
                            row.integer(seal + 2),
                            row.value(seal + 3) instanceof UUID salt ? salt : NO_SALT,
                            row.bytes(seal + 4));
                });
    }

    /** The rows of one table that are about some sessions. */
    public static List<Sealed> ofSessions(Ledger ledger, Table table, Collection<String> ids) {
        return table.sessionColumn()
                .map(column -> where(ledger, table, column + " IN " + Ledger.among(ids)))
                .orElse(List.of());
    }

    /** Passes each batch with its rows in their order. Only a few batches are in memory at a time. */
    public static void byBatch(Ledger ledger, List<Receipt> receipts, BiConsumer<Receipt, List<Sealed>> reader) {
        for (int from = 0, to = 0; from < receipts.size(); from = to) {
            for (long rows = 0; to < receipts.size() && rows < AT_A_TIME; to++) {
                rows += receipts.get(to).rows();
            }
            String range = "batch BETWEEN " + receipts.get(from).batch() + " AND "
                    + receipts.get(to - 1).batch();
            Map<Long, List<Sealed>> batches = Stream.of(Table.values())
                    .flatMap(table -> where(ledger, table, range).stream())
                    .sorted(Comparator.comparingInt(Sealed::seq))
                    .collect(Collectors.groupingBy(Sealed::batch));
            receipts.subList(from, to)
                    .forEach(receipt -> reader.accept(receipt, batches.getOrDefault(receipt.batch(), List.of())));
            ledger.trim();
        }
    }

    static void append(Ledger ledger, List<Sealed> rows) {
        rows.stream().collect(Collectors.groupingBy(row -> row.fact().table())).forEach((table, own) -> {
            List<Table.Column> columns = table.columns();
            ledger.append(table.label(), appender -> {
                for (Sealed row : own) {
                    appender.beginRow();
                    for (int at = 0; at < columns.size(); at++) {
                        append(appender, columns.get(at).type(), row.fact().values()[at]);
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
