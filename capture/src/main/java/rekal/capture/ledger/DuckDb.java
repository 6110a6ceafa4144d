package rekal.capture.ledger;

import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/**
 * One DuckDB instance, with nothing that would fetch an extension or spill into a file.
 *
 * <p>Starting one takes longer than a small capture, so a few are kept for the next ledger. No two ledgers share one at a time: a
 * query of the catalog starts a transaction in every attached database, which can then be neither checkpointed nor detached.
 */
final class DuckDb {
    private static final int KEPT = 6;
    private static final BlockingDeque<DuckDb> IDLE = new LinkedBlockingDeque<>(KEPT);

    private final DuckDBConnection root;
    private final boolean reusable;

    private DuckDb(boolean reusable) throws SQLException {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "autoinstall_known_extensions", "false", "autoload_known_extensions", "false", "temp_directory", ""));
        if (reusable) {
            // rekal's own queries are small, and handing them to other threads costs more than they do.
            settings.put("threads", "1");
        }
        this.reusable = reusable;
        root = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
    }

    static DuckDb borrow() throws SQLException {
        DuckDb idle = IDLE.pollFirst();
        return idle == null ? new DuckDb(true) : idle;
    }

    /** One that is used once, so that its settings may be locked. */
    static DuckDb isolated() throws SQLException {
        return new DuckDb(false);
    }

    DuckDBConnection connect() throws SQLException {
        return root.duplicate();
    }

    /** Call it once nothing is attached. */
    void release() throws SQLException {
        if (!reusable || !IDLE.offerFirst(this)) {
            discard();
        }
    }

    /** A fatal error leaves an instance unusable. */
    void discard() throws SQLException {
        root.close();
    }
}
