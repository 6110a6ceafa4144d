package rekal.capture.ledger;

import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;

/** The rows of one transaction. They are gathered in memory, and {@link #commit} writes all of them or none. */
public final class Batch {
    /** The tables that only grow. A row gives their columns in the order of {@code schema.sql}, without the batch. */
    public enum Table {
        SESSION_RECORDS,
        TITLE_RECORDS,
        TURN_RECORDS,
        CALL_RECORDS,
        RESULT_RECORDS,
        SESSION_COMMITS,
        USAGE_RECORDS,
        REWINDS,
        REPEATS,
        CHECKPOINTS,
        CHECKPOINT_SESSIONS,
        FILES_TOUCHED
    }

    private final Map<Table, List<@Nullable Object[]>> rows = new EnumMap<>(Table.class);
    private final Map<String, FileState> states = new LinkedHashMap<>();

    public void add(Table table, @Nullable Object... values) {
        rows.computeIfAbsent(table, _ -> new ArrayList<>()).add(values);
    }

    public void put(FileState state) {
        states.put(state.path(), state);
    }

    /** Writes the batch. One that only moves cursors adds no row to {@code batches}. */
    public void commit(Ledger ledger, String kind, Instant time) {
        if (!rows.isEmpty() || !states.isEmpty()) {
            ledger.transaction(() -> write(ledger, kind, time));
        }
    }

    private void write(Ledger ledger, String kind, Instant time) {
        long number = ledger.lastBatch();
        if (!rows.isEmpty()) {
            number++;
            ledger.execute(
                    "INSERT INTO batches SELECT ?, clone_id, ?, ?, epoch_ms(?::BIGINT) FROM ledger_info",
                    number,
                    number,
                    kind,
                    time.toEpochMilli());
        }
        for (Map.Entry<Table, List<@Nullable Object[]>> table : rows.entrySet()) {
            append(ledger, table.getKey().name().toLowerCase(Locale.ROOT), table.getValue(), number);
        }
        if (!states.isEmpty()) {
            ledger.execute(
                    "DELETE FROM checkpoint_state WHERE file_path IN " + Ledger.LIST, Ledger.list(states.keySet()));
            append(
                    ledger,
                    "checkpoint_state",
                    states.values().stream().map(FileState::columns).toList(),
                    number);
        }
    }

    private static void append(Ledger ledger, String table, List<@Nullable Object[]> rows, long batch) {
        try (DuckDBAppender appender = ledger.connection().createAppender(DuckDBConnection.DEFAULT_SCHEMA, table)) {
            for (@Nullable Object[] row : rows) {
                appender.beginRow();
                for (Object value : row) {
                    append(appender, value);
                }
                appender.append(batch).endRow();
            }
            // close() would swallow a failure.
            appender.flush();
        } catch (SQLException cause) {
            throw RekalException.cannot("write the ledger", cause);
        }
    }

    private static void append(DuckDBAppender appender, @Nullable Object value) throws SQLException {
        switch (value) {
            case null -> appender.appendNull();
            case String text -> appender.append(text);
            case Integer number -> appender.append(number.intValue());
            case Long number -> appender.append(number.longValue());
            case Boolean flag -> appender.append(flag.booleanValue());
            case UUID key -> appender.append(key);
            case Instant time -> appender.appendEpochMicros(ChronoUnit.MICROS.between(Instant.EPOCH, time));
            case long[] hashes when hashes.length == 0 -> appender.appendNull();
            case long[] hashes -> appender.append(hashes);
            default -> throw new IllegalArgumentException("no column type for " + value.getClass());
        }
    }
}
