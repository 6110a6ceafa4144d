package rekal.capture.ledger;

import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** Starts DuckDB, with nothing that would fetch an extension or spill into a file. */
final class DuckDb {
    /** Starting an instance takes longer than a small capture, so a process keeps one, and attaches ledgers to it. */
    private static @Nullable DuckDBConnection shared;

    private DuckDb() {}

    /** A connection to the process's instance. */
    static synchronized DuckDBConnection connect() throws SQLException {
        if (shared == null) {
            // One thread: these queries are small, and handing them to others costs more than they do.
            shared = start(Map.of("threads", "1"));
        }
        return shared.duplicate();
    }

    /** Makes the next connection start a new instance. A fatal error leaves one unusable. */
    static synchronized void discard() throws SQLException {
        DuckDBConnection spent = shared;
        shared = null;
        if (spent != null) {
            spent.close();
        }
    }

    /** An instance for one connection alone. */
    static DuckDBConnection start(Map<String, String> more) throws SQLException {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "autoinstall_known_extensions", "false", "autoload_known_extensions", "false", "temp_directory", ""));
        settings.putAll(more);
        return (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
    }
}
