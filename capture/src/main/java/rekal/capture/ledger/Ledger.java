package rekal.capture.ledger;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import rekal.capture.RekalException;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * An open ledger, for one thread.
 *
 * <p>DuckDB admits one writing process or many reading ones, so hold the store's lock while a ledger is open, and close
 * it soon. A batch that was committed survives any crash; one that was not leaves nothing.
 */
public final class Ledger implements AutoCloseable {
    /** The newest format that this build reads and writes. */
    public static final int FORMAT = 1;

    /** In SQL, the values of a parameter made by {@link #list}. One string crosses JNI faster than an array does. */
    public static final String LIST = "(SELECT unnest(string_split(?, chr(31))))";

    /** So many values of a list are written out. */
    static final int FEW = 5;

    static final String SCHEMA = SafeFiles.resource(Ledger.class, "schema.sql");

    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final Duration RETRY = Duration.ofMillis(50);

    private static final AtomicLong OPENED = new AtomicLong();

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

    private final String name;
    private boolean inTransaction;

    private Ledger(Path file, boolean readOnly, boolean isolated) {
        this.file = file;
        name = isolated ? "ledger" : "ledger" + OPENED.incrementAndGet();
        try {
            connection = isolated ? DuckDb.start(Map.of()) : DuckDb.connect();
        } catch (SQLException cause) {
            throw RekalException.cannot("start DuckDB", cause);
        }
        attach(readOnly);
    }

    public static Ledger forReading(Store store) {
        return new Ledger(store.ledger(), true, false).checked();
    }

    /** Reads under the store's shared lock, which the caller must not hold. */
    public static <T> T read(Store store, Function<Ledger, T> reading) {
        try (FileMutex.Held _ = store.lock().shared();
                Ledger ledger = forReading(store)) {
            return reading.apply(ledger);
        }
    }

    /** For reading, in a DuckDB of its own whose settings may be locked. */
    static Ledger isolated(Store store) {
        return new Ledger(store.ledger(), true, true).checked();
    }

    /** Another program's DuckDB database, for reading. Nothing in it can reach another file. */
    public static Ledger foreign(Path file) {
        Ledger database = new Ledger(file, true, true);
        database.execute("SET enable_external_access = false");
        return database;
    }

    /** One in memory, with the tables and views of a new ledger. */
    static Ledger blank() {
        Ledger ledger = new Ledger(Path.of(":memory:"), false, false);
        ledger.execute(SCHEMA);
        return ledger;
    }

    public static Ledger forWriting(Store store) {
        if (!store.exists()) {
            throw new RekalException("the ledger " + store.ledger() + " is gone. Run 'rekal init' to start a new one.");
        }
        return new Ledger(store.ledger(), false, false).checked();
    }

    /** Creates an empty ledger, unless there is one. */
    public static void create(Store store) {
        if (store.exists()) {
            return;
        }
        Path log = store.folder().resolve("data.db.wal");
        if (Files.exists(log)) {
            // It belongs to a ledger that was moved away, and may hold that one's last batches.
            SafeFiles.move(log, store.folder().resolve("orphan-" + System.currentTimeMillis() + ".wal"));
        }
        replace(store, ledger -> {
            Instant now = Instant.now();
            new Receipt.Origin(new Ulid().at(now), now.toEpochMilli() * 1000).insert(ledger);
            return true;
        });
    }

    /** Fills the empty tables of a new file, which then takes the ledger's place in one step, unless {@code fill} says no. */
    static void replace(Store store, Predicate<Ledger> fill) {
        Path aside = store.folder().resolve("data.new");
        List<Path> leftovers = List.of(aside, store.folder().resolve("data.new.wal"));
        leftovers.forEach(SafeFiles::delete);
        try {
            try (Ledger ledger = new Ledger(aside, false, false)) {
                ledger.transaction(() -> ledger.execute(SCHEMA));
                if (!fill.test(ledger)) {
                    return;
                }
                ledger.execute("CHECKPOINT");
            }
            SafeFiles.move(aside, store.ledger());
        } finally {
            leftovers.forEach(SafeFiles::delete);
        }
    }

    /** Attached, not named in the URL, where a ';' in the path would end it. */
    private void attach(boolean readOnly) {
        // Small blocks for a new file: each table keeps a partly filled one, which every commit rewrites.
        // Small row groups: DuckDB holds a whole one in memory to merge it, and skips the others in a scan.
        String options =
                readOnly ? "READ_ONLY" : "ROW_GROUP_SIZE 8192" + (Files.exists(file) ? "" : ", BLOCK_SIZE 16384");
        String sql =
                "ATTACH " + quoted(file.toString()) + " AS " + name + " (TYPE duckdb, " + options + "); USE " + name;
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

    private Ledger checked() {
        try {
            long format = number("SELECT max(format) FROM ledger_info");
            if (format > FORMAT) {
                throw new RekalException("the ledger has format " + format + ", and this rekal knows only " + FORMAT
                        + ". Upgrade rekal.");
            }
            return this;
        } catch (RekalException refusal) {
            close();
            throw refusal;
        }
    }

    /** In SQL, a text. */
    static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** The name by which another connection of this process reaches it. */
    String name() {
        return name;
    }

    public static String list(Collection<?> values) {
        StringJoiner joined = new StringJoiner("\u001F");
        values.forEach(value -> joined.add(value.toString()));
        return joined.toString();
    }

    /** In SQL, a list of ids. A few are written out, so that DuckDB can skip the blocks that cannot hold them. */
    public static String among(Collection<String> ids) {
        return among(ids, "VARCHAR");
    }

    /** In SQL, a list of record keys. */
    public static String amongKeys(Collection<UUID> keys) {
        return among(keys, "UUID");
    }

    private static String among(Collection<?> values, String type) {
        List<String> quoted = values.stream()
                .map(value -> value.toString().replace("'", "''"))
                .toList();
        return values.isEmpty()
                ? "(NULL)"
                : values.size() <= FEW
                        ? "('" + String.join("', '", quoted) + "')"
                        : "(SELECT unnest(string_split('" + list(quoted) + "', chr(31)))::" + type + ")";
    }

    /** Names a batch so that no other ledger has the name, not even a restored copy that grew differently. */
    public String fingerprint(long batch) {
        return String.join("", select("SELECT receipt FROM batches WHERE batch = ?", row -> row.text(1), batch));
    }

    /** By name, as this DuckDB spells their definitions. */
    Map<String, String> views() {
        Map<String, String> views = new TreeMap<>();
        forEach(
                "SELECT view_name, sql FROM duckdb_views() WHERE database_name = ? AND schema_name = 'main'",
                row -> views.put(row.text(1), row.text(2)),
                name);
        return views;
    }

    /** The number of the newest batch; zero when there is none. */
    public long lastBatch() {
        return number("SELECT max(batch) FROM batches");
    }

    public long number(String sql, Object... parameters) {
        return select(sql, row -> row.number(1), parameters).getFirst();
    }

    public <T> List<T> select(String sql, Function<Row, T> mapper, Object... parameters) {
        List<T> values = new ArrayList<>();
        forEach(sql, row -> values.add(mapper.apply(row)), parameters);
        return values;
    }

    public void forEach(String sql, Consumer<Row> action, Object... parameters) {
        try (PreparedStatement statement = prepare(sql, parameters);
                ResultSet results = statement.executeQuery()) {
            Row row = new Row(results);
            while (results.next()) {
                action.accept(row);
            }
        } catch (SQLException cause) {
            throw new Unreadable(file, cause);
        }
    }

    void execute(String sql, Object... parameters) {
        try (PreparedStatement statement = prepare(sql, parameters)) {
            statement.execute();
        } catch (SQLException cause) {
            throw RekalException.cannot("write the ledger " + file, cause);
        }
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
        } catch (SQLException cause) {
            throw RekalException.cannot("write the ledger", cause);
        }
    }

    DuckDBConnection connection() {
        return connection;
    }

    /** Folds the write-ahead log into the file, and lets other processes have it. */
    @Override
    public void close() {
        try (connection;
                Statement statement = connection.createStatement()) {
            if (inTransaction) {
                statement.execute("ROLLBACK");
            }
            statement.execute("USE memory; DETACH DATABASE IF EXISTS " + name);
        } catch (SQLException cause) {
            try {
                DuckDb.discard();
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
        inTransaction = false;
        execute("COMMIT");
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
