package rekal.testkit;

import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * A sandbox in which rekal runs within the test's process, and whose ledger the test reads with SQL. Its hooks queue commits, and
 * start no worker. The module that uses it supplies DuckDB's driver.
 */
public abstract class LedgerSandbox extends Sandbox {
    private static final DateTimeFormatter MILLISECONDS =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    /** Starting DuckDB costs more than most queries, so each thread keeps an instance, and attaches one ledger at a time. */
    private static final ThreadLocal<Connection> DUCKDB =
            ThreadLocal.withInitial(() -> unchecked(LedgerSandbox::startDuckDb));

    private interface Work<T> {
        T with(Statement statement) throws SQLException;
    }

    protected LedgerSandbox(Path directory, String name, String... initOptions) {
        super(directory, name, initOptions);
        variables.put(
                "REKAL_LAUNCHER",
                script(root.resolve("launcher"), "#!/bin/sh\n").toString());
    }

    /** Captures at the commits that the hooks have queued, as any command does before it reads. */
    public abstract void captureQueued();

    /** Takes the lock that keeps rekal's writers out of the ledger. */
    protected abstract AutoCloseable lockLedger();

    /** Each row of a query, its values joined by "|". Queued commits are captured first. */
    public List<String> rows(String sql) {
        captureQueued();
        return texts(sql);
    }

    /** As {@link #rows}, of the ledger as it is. */
    public List<String> texts(String sql) {
        return attached("READ_ONLY", statement -> select(statement, sql));
    }

    /** The native ids of the sessions that were captured at a commit. */
    public List<String> capturedAt(String commit) {
        return rows("""
                SELECT native_id FROM checkpoints c JOIN checkpoint_sessions ON checkpoint_id = c.id
                JOIN sessions s ON s.id = session_id WHERE git_sha = '%s'
                """.formatted(commit));
    }

    /** Every stored value, to look for what must not be there. */
    public String everythingStored() {
        captureQueued();
        return attached("READ_ONLY", statement -> {
            String everyRow = select(statement, "SELECT table_name FROM duckdb_tables()").stream()
                    .map(table -> "SELECT concat_ws('|', *COLUMNS(*)) FROM " + table)
                    .collect(Collectors.joining(" UNION ALL "));
            return String.join("\n", select(statement, everyRow));
        });
    }

    /** Changes the ledger as another program would. */
    public void tamper(String sql) {
        attached("READ_WRITE", statement -> statement.execute(sql));
    }

    private <T> T attached(String mode, Work<T> work) {
        String file = store().resolve("data.db").toString().replace("'", "''");
        return unchecked(() -> {
            try (AutoCloseable _ = lockLedger()) {
                execute("ATTACH '" + file + "' AS ledger (TYPE duckdb, " + mode + "); USE ledger");
                try (Statement statement = DUCKDB.get().createStatement()) {
                    return work.with(statement);
                } finally {
                    execute("USE memory; DETACH ledger");
                }
            }
        });
    }

    private static Connection startDuckDb() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("threads", "1");
        Connection connection = DriverManager.getConnection("jdbc:duckdb:", settings);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET TimeZone = 'UTC'");
        }
        return connection;
    }

    private static void execute(String sql) throws SQLException {
        try (Statement statement = DUCKDB.get().createStatement()) {
            statement.execute(sql);
        }
    }

    private static List<String> select(Statement statement, String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (ResultSet results = statement.executeQuery(sql)) {
            int columns = results.getMetaData().getColumnCount();
            while (results.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int column = 1; column <= columns; column++) {
                    row.add(text(results.getObject(column)));
                }
                rows.add(row.toString());
            }
        }
        return rows;
    }

    /** Times are written as rekal's JSON has them. */
    private static String text(Object value) throws SQLException {
        return switch (value) {
            case null -> "null";
            case Timestamp time -> MILLISECONDS.format(time.toLocalDateTime().toInstant(ZoneOffset.UTC));
            case OffsetDateTime time -> MILLISECONDS.format(time.toInstant());
            case Array array -> Arrays.toString((Object[]) array.getArray());
            default -> value.toString();
        };
    }
}
