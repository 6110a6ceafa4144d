package rekal.capture.ledger;

import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * One DuckDB instance, with nothing that would fetch an extension or spill into a file.
 *
 * <p>No two ledgers share one at a time: a query of the catalog starts a transaction in every attached database, which can then be
 * neither checkpointed nor detached.
 */
final class DuckDb {
    private final DuckDBConnection root;
    private final @Nullable DuckDbPool pool;

    /** With no pool it is used only once. */
    DuckDb(@Nullable DuckDbPool pool) throws SQLException {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "autoinstall_known_extensions", "false", "autoload_known_extensions", "false", "temp_directory", ""));
        if (pool != null) {
            // rekal's own queries are small, and handing them to other threads costs more than they do.
            settings.put("threads", "1");
        }
        this.pool = pool;
        root = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
    }

    /** One that is used once, so that its settings may be locked. */
    static DuckDb isolated() throws SQLException {
        return new DuckDb(null);
    }

    DuckDBConnection connect() throws SQLException {
        return root.duplicate();
    }

    /** Call it once nothing is attached. */
    void release() throws SQLException {
        if (pool == null || !pool.takeBack(this)) {
            discard();
        }
    }

    /** A fatal error leaves an instance unusable. */
    void discard() throws SQLException {
        root.close();
    }
}
