package rekal.capture.ledger;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The tables that only grow. Their columns are those of {@code schema.sql}, without the seal. */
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
    FILES_TOUCHED,
    ERASURES,
    DIAGNOSTIC_RECORDS,
    NOTE_CALLS,
    NOTE_SOURCES,
    NOTE_RECORDS,
    NOTE_CITATIONS,
    NOTE_LINES,
    NOTE_CORRECTIONS;

    /** In a {@link LedgerRow}, numbers and times are longs, the latter in microseconds. */
    public enum Type {
        VARCHAR,
        INTEGER,
        BIGINT,
        TIMESTAMP,
        BOOLEAN,
        UUID,
        LIST
    }

    /** One column. */
    public record Column(String name, Type type) {}

    private static final Map<Table, List<Column>> COLUMNS = new EnumMap<>(Table.class);

    static {
        String schema = Schema.CURRENT.tables();
        for (Table table : values()) {
            int from = schema.indexOf('(', schema.indexOf("CREATE TABLE " + table.label() + " ")) + 1;
            String columns = schema.substring(from, schema.indexOf(",\n    batch BIGINT, seq", from));
            COLUMNS.put(
                    table,
                    Stream.of(columns.split(","))
                            .map(column -> column.strip().split(" "))
                            .map(words ->
                                    new Column(words[0], words[1].endsWith("[]") ? Type.LIST : Type.valueOf(words[1])))
                            .toList());
        }
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** A ledger that names no format is taken to have the newest. */
    public boolean isIn(long format) {
        return format < 1 || format >= firstFormat();
    }

    private int firstFormat() {
        if (isOfNotes()) {
            return 3;
        }
        return this == DIAGNOSTIC_RECORDS ? 2 : 1;
    }

    public boolean isOfNotes() {
        return compareTo(NOTE_CALLS) >= 0;
    }

    static List<Table> of(Ledger ledger) {
        long format = ledger.format();
        return Stream.of(values()).filter(table -> table.isIn(format)).toList();
    }

    /** The SQL that makes it for one connection. */
    String temporary() {
        String schema = Schema.CURRENT.tables();
        int from = schema.indexOf("TABLE " + label() + " ");
        return "CREATE OR REPLACE TEMP " + schema.substring(from, schema.indexOf(';', from));
    }

    public List<Column> columns() {
        return requireNonNull(COLUMNS.get(this));
    }

    /** The place of a column, or -1. */
    public int indexOf(String column) {
        List<Column> columns = columns();
        for (int at = 0; at < columns.size(); at++) {
            if (columns.get(at).name().equals(column)) {
                return at;
            }
        }
        return -1;
    }

    /** The column that names a row's session, if the table is about sessions. */
    public Optional<String> sessionColumn() {
        return this == SESSION_RECORDS
                ? Optional.of("id")
                : Optional.of("session_id").filter(name -> indexOf(name) >= 0);
    }
}
