package rekal.capture.ledger;

import java.sql.Array;
import java.sql.Blob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.duckdb.DuckDBStruct;
import org.jspecify.annotations.Nullable;
import rekal.capture.Limit;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;

/** Runs a user's SELECT, on a connection that cannot write, read other files or load extensions. */
public final class UserQuery {
    /** Takes the names of the columns once, then each row. */
    public interface Results {
        void columns(List<String> names);

        /** Values are null, strings, numbers, booleans, instants, lists and maps. */
        void row(List<@Nullable Object> values);
    }

    /** Other table functions read files, run SQL of their own, or turn on logs that are written to disk. */
    private static final Set<String> TABLE_FUNCTIONS = Set.of(
            "unnest",
            "range",
            "generate_series",
            "json_each",
            "json_tree",
            "repeat",
            "repeat_row",
            "duckdb_tables",
            "duckdb_views",
            "duckdb_columns",
            "duckdb_functions",
            "duckdb_types",
            "duckdb_keywords",
            "duckdb_indexes",
            "duckdb_constraints",
            "duckdb_settings",
            "pragma_table_info",
            "pragma_database_size",
            "pragma_storage_info",
            "pragma_version");

    private UserQuery() {}

    /** Holds the store's shared lock meanwhile. */
    public static void run(Store store, String sql, Results results) {
        Limit.SQL.checkQuery(sql);
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).shared();
                Ledger ledger = LedgerFile.open(store, Schema.CURRENT, true, true)) {
            run(ledger, sql, results);
        }
    }

    private static void run(Ledger ledger, String sql, Results results) {
        ledger.execute("SET TimeZone = 'UTC'; SET enable_external_access = false; SET lock_configuration = true");
        validate(ledger, sql);
        try (PreparedStatement statement = ledger.connection().prepareStatement(sql);
                ResultSet rows = statement.executeQuery()) {
            ResultSetMetaData columns = rows.getMetaData();
            List<String> names = new ArrayList<>();
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                String name = columns.getColumnLabel(column);
                names.add(names.contains(name) ? name + "_" + column : name);
            }
            results.columns(names);
            while (rows.next()) {
                List<@Nullable Object> values = new ArrayList<>();
                for (int column = 1; column <= names.size(); column++) {
                    values.add(plain(rows.getObject(column)));
                }
                results.row(values);
            }
        } catch (SQLException cause) {
            throw new RekalException(explain(cause), cause);
        }
    }

    /** Must come first: merely preparing a text with several statements runs all but the last. */
    private static void validate(Ledger ledger, String sql) {
        Json parsed =
                JsonText.parse(ledger.select("SELECT json_serialize_sql(?::VARCHAR)::VARCHAR", row -> row.text(1), sql)
                        .getFirst());
        if (!parsed.isPresent()) {
            throw new RekalException("the query is deeper than the limit of " + Limit.DEPTH.description() + ".");
        }
        if (parsed.text("error_type").equals("parser")) {
            throw new RekalException("the query does not parse: " + parsed.text("error_message"));
        }
        if (parsed.get("statements").items().size() != 1 || sql.indexOf('\0') >= 0) {
            throw new RekalException(
                    "query runs exactly one SELECT. Try: rekal query 'SELECT * FROM sessions LIMIT 5'");
        }
        checkFunctions(parsed);
    }

    private static void checkFunctions(Json node) {
        String function = node.get("function").text("function_name").toLowerCase(Locale.ROOT);
        if (node.text("type").equals("TABLE_FUNCTION") && !TABLE_FUNCTIONS.contains(function)) {
            throw new RekalException("query reads the ledger alone, so it does not run " + function + "().");
        }
        node.items().forEach(UserQuery::checkFunctions);
        node.fields().values().forEach(UserQuery::checkFunctions);
    }

    private static String explain(SQLException cause) {
        String message = String.valueOf(cause.getMessage());
        // The driver puts a line of its own before the error of a query that fails to bind.
        int inner = message.indexOf("\nError: ");
        return String.join(
                "\n",
                message.substring(inner < 0 ? 0 : inner + "\nError: ".length())
                        .lines()
                        .takeWhile(line -> !line.isBlank() && !line.startsWith("LINE "))
                        .limit(2)
                        .toList());
    }

    private static @Nullable Object plain(@Nullable Object value) throws SQLException {
        return switch (value) {
            case null -> null;
            case Number _, Boolean _, String _ -> value;
            case Timestamp time -> time.toLocalDateTime().toInstant(ZoneOffset.UTC);
            case OffsetDateTime time -> time.toInstant();
            case Blob blob -> HexFormat.of().formatHex(blob.getBytes(1, (int) blob.length()));
            case DuckDBStruct struct -> plain(struct.getMap());
            case Array array -> {
                List<@Nullable Object> items = new ArrayList<>();
                for (Object item : (Object[]) array.getArray()) {
                    items.add(plain(item));
                }
                yield items;
            }
            case Map<?, ?> map -> {
                Map<String, @Nullable Object> fields = new LinkedHashMap<>();
                for (Map.Entry<?, ?> field : map.entrySet()) {
                    fields.put(String.valueOf(field.getKey()), plain(field.getValue()));
                }
                yield fields;
            }
            default -> value.toString();
        };
    }
}
