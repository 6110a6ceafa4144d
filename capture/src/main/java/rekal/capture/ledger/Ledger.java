package rekal.capture.ledger;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import rekal.capture.CacheScope;
import rekal.capture.IoSteps;
import rekal.capture.RekalException;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;

/**
 * An open ledger, for one thread.
 *
 * <p>DuckDB admits one writing process or many reading ones, so hold the store's lock while a ledger is open, and close
 * it soon. A batch that was committed survives any crash; one that was not leaves nothing.
 */
public final class Ledger implements AutoCloseable {
    /** The newest format that this build reads and writes. */
    public static final int FORMAT = 3;

    /** A batch of at most so many rows is kept in memory. */
    private static final int SMALL_BATCH = 2000;

    static final String NAME = "ledger";

    /** How DuckDB starts the message of an error that lies in the file, and not in the query or the machine. */
    private static final Pattern DAMAGE =
            Pattern.compile("(?:IO|Serialization|FATAL|INTERNAL) Error|Catalog Error: Table|(?i:corrupt|checksum)");

    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final Duration RETRY = Duration.ofMillis(50);

    /** The file is damaged, or no ledger. */
    public static final class Unreadable extends RekalException {
        Unreadable(Path file, SQLException cause) {
            super(
                    "cannot read the ledger " + file + ": " + reason(cause)
                            + "\nIt was left as it is. If it is damaged, restore it from a backup, or move it away and run 'rekal init'.",
                    cause);
        }
    }

    private final Path file;
    private final DuckDBConnection connection;

    private final DuckDb instance;
    private boolean inTransaction;
    private final boolean readOnly;
    private List<SealedRow> lastWritten = List.of();

    /**
     * Attaches a file with no look at its format or its views. {@link LedgerFile#open} sees to those.
     *
     * @param isolated whether it gets a DuckDB instance of its own, whose settings may then be locked
     */
    Ledger(Path file, boolean readOnly, boolean isolated, CacheScope caches) {
        this.file = file;
        this.readOnly = readOnly;
        try {
            instance = isolated ? DuckDb.isolated() : DuckDbPool.in(caches).borrow();
            connection = instance.connect();
        } catch (SQLException cause) {
            throw RekalException.cannot("start DuckDB", cause);
        }
        attach();
    }

    static Ledger asItIs(Path file, boolean readOnly) {
        return new Ledger(file, readOnly, false, CacheScope.none());
    }

    long format() {
        return number("SELECT max(format) FROM ledger_info");
    }

    /** Puts a schema's views in place of the stored ones. If the ledger is read-only, that lasts until it is closed. */
    void useViewsOf(Schema schema) {
        try (Statement statement = connection.createStatement()) {
            statement.execute("BEGIN");
            inTransaction = true;
            statement.execute(schema.replacingViews(readOnly) + "COMMIT");
            inTransaction = false;
        } catch (SQLException cause) {
            throw failureToRead(cause);
        }
    }

    private RekalException failureToRead(SQLException cause) {
        return DAMAGE.matcher(String.valueOf(cause.getMessage())).find()
                ? new Unreadable(file, cause)
                : RekalException.cannot("query the ledger", cause);
    }

    public static Ledger forReading(Store store) {
        return LedgerFile.open(store, Schema.CURRENT, true, false);
    }

    /** Reads under the store's shared lock, which the caller must not hold. */
    public static <T> T read(Store store, Function<Ledger, T> reading) {
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).shared();
                Ledger ledger = forReading(store)) {
            return reading.apply(ledger);
        }
    }

    public static Ledger forWriting(Store store) {
        if (!store.exists()) {
            throw new RekalException("the ledger " + store.ledger() + " is gone. Run 'rekal init' to start a new one.");
        }
        return LedgerFile.open(store, Schema.CURRENT, false, false);
    }

    /** Creates an empty ledger, unless there is one. */
    public static void create(Store store) {
        if (!store.exists()) {
            LedgerFile.create(store);
        }
    }

    /** The file is attached rather than named in the JDBC URL, where a ';' in its path would end it. */
    private void attach() {
        // Small blocks for a new file: each table keeps a partly filled one, which every commit rewrites.
        // Small row groups: DuckDB holds a whole one in memory to merge it, and skips the others in a scan.
        String blockSize = Files.exists(file) ? "" : ", BLOCK_SIZE 16384";
        String options = readOnly ? "READ_ONLY" : "ROW_GROUP_SIZE 8192" + blockSize;
        String sql = "ATTACH " + Sql.quoted(file.toString()) + " AS " + NAME + " (TYPE duckdb, " + options + "); USE "
                + NAME;
        for (long deadline = System.nanoTime() + PATIENCE.toNanos(); ; LockSupport.parkNanos(RETRY.toNanos())) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(sql);
                return;
            } catch (SQLException cause) {
                boolean busy = String.valueOf(cause.getMessage()).contains("Could not set lock");
                if (!busy || System.nanoTime() - deadline > 0) {
                    close();
                    throw busy
                            ? new RekalException(
                                    "another program has " + file + " open. Close it and try again; nothing is lost.",
                                    cause)
                            : new Unreadable(file, cause);
                }
            }
        }
    }

    /** Lets queries read another ledger's tables, as {@code old.TABLE}, while some work runs. */
    void reading(Path old, Runnable work) {
        execute("ATTACH " + Sql.quoted(old.toString()) + " AS old (TYPE duckdb, READ_ONLY)");
        work.run();
        execute("DETACH old");
    }

    /** The hash of a batch's receipt, or empty. No other ledger has it, not even a restored copy that grew differently. */
    public String fingerprint(long batch) {
        return String.join("", select("SELECT receipt FROM batches WHERE batch = ?", row -> row.text(1), batch));
    }

    /** The number of the newest batch; zero when there is none. */
    public long lastBatch() {
        return number("SELECT max(batch) FROM batches");
    }

    void remember(List<SealedRow> batch) {
        lastWritten = batch.size() <= SMALL_BATCH ? batch : List.of();
    }

    /** The rows of a small batch, if it is the last that this instance wrote. Reading them back would take a query for each table. */
    public Optional<List<SealedRow>> justWritten(long batch) {
        return Optional.of(lastWritten)
                .filter(rows -> !rows.isEmpty() && rows.getFirst().batch() == batch);
    }

    long number(String sql, Object... parameters) {
        return select(sql, row -> row.number(1), parameters).getFirst();
    }

    <T> List<T> select(String sql, Function<QueryRow, T> mapper, Object... parameters) {
        List<T> values = new ArrayList<>();
        forEach(sql, row -> values.add(mapper.apply(row)), parameters);
        return values;
    }

    void forEach(String sql, Consumer<QueryRow> action, Object... parameters) {
        try (PreparedStatement statement = prepare(sql, parameters);
                ResultSet results = statement.executeQuery()) {
            QueryRow row = new QueryRow(results);
            while (results.next()) {
                action.accept(row);
            }
        } catch (SQLException cause) {
            throw failureToRead(cause);
        }
    }

    void execute(String sql, Object... parameters) {
        try (PreparedStatement statement = prepare(sql, parameters)) {
            if (!readOnly) {
                IoSteps.before(IoSteps.Step.WRITE, file);
            }
            statement.execute();
        } catch (SQLException | IOException cause) {
            throw RekalException.cannot("write the ledger " + file, cause);
        }
    }

    /** Folds the write-ahead log into the file. Closing does that too, and hides a failure. */
    void checkpoint() {
        execute("CHECKPOINT");
    }

    private PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    /** Gives an appender its rows. */
    interface Appending {
        void to(DuckDBAppender appender) throws SQLException;
    }

    void append(String table, Appending rows) {
        try (DuckDBAppender appender = connection.createAppender(DuckDBConnection.DEFAULT_SCHEMA, table)) {
            rows.to(appender);
            // close() would swallow a failure.
            appender.flush();
            IoSteps.before(IoSteps.Step.WRITE, file);
        } catch (SQLException | IOException cause) {
            throw RekalException.cannot("write the ledger", cause);
        }
    }

    DuckDBConnection connection() {
        return connection;
    }

    /** Folds the write-ahead log into the file, and lets other processes have it. */
    @Override
    public void close() {
        try {
            try (connection;
                    Statement statement = connection.createStatement()) {
                if (inTransaction) {
                    statement.execute("ROLLBACK");
                }
                statement.execute("USE memory; DETACH DATABASE IF EXISTS old; DETACH DATABASE IF EXISTS " + NAME);
            }
            instance.release();
        } catch (SQLException cause) {
            try {
                instance.discard();
            } catch (SQLException also) {
                cause.addSuppressed(also);
            }
            throw new RekalException(
                    "cannot finish writing the ledger " + file
                            + ": is the disk full? What was captured is safe in its log.",
                    cause);
        }
    }

    /** Runs the writes as one transaction. If they fail, closing the ledger discards them. */
    void transaction(Runnable writes) {
        execute("BEGIN");
        inTransaction = true;
        writes.run();
        try {
            IoSteps.before(IoSteps.Step.SYNC, file);
            // A commit that fails has rolled back by itself.
            inTransaction = false;
            try (Statement statement = connection.createStatement()) {
                statement.execute("COMMIT");
            }
        } catch (SQLException | IOException cause) {
            throw RekalException.cannot("write the ledger " + file, cause);
        }
    }

    /** Drops the blocks that DuckDB has cached, of which it would keep every one that a long run reads or writes. */
    public void trim() {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET memory_limit = '32MB'; SET memory_limit = 'none'");
        } catch (SQLException _) {
            // More than that awaits a checkpoint, and what could be dropped has been.
        }
    }
}
