package rekal.capture.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteLimits;
import rekal.capture.Limit;
import rekal.capture.json.Json;

/**
 * One state of another program's SQLite database, opened read-only.
 *
 * <p>Each session in a database is a transcript of its own, whose path is the database's with the session's id below it.
 */
public final class Sqlite implements AutoCloseable {
    /** What to do with an open database. */
    public interface Reading<T> {
        T from(Sqlite database) throws IOException;
    }

    static final String SIGNATURE = "SQLite format 3\0";

    private static final int BUSY_MILLIS = 2000;
    private static final int VERSION_BYTE = 18;
    private static final int WRITE_AHEAD = 2;

    private final Connection connection;

    private Sqlite(Path file) throws IOException {
        SQLiteConfig settings = new SQLiteConfig();
        settings.setReadOnly(true);
        settings.setBusyTimeout(BUSY_MILLIS);
        try {
            connection = settings.createConnection(
                    "jdbc:sqlite:" + file.toUri() + (isAtRest(file) ? "?immutable=1" : "?mode=ro"));
            connection.setAutoCommit(false);
            connection.unwrap(SQLiteConnection.class).setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, (int)
                    Limit.RECORD.most());
        } catch (SQLException cause) {
            throw new IOException(cause.getMessage(), cause);
        }
    }

    /** Whether it is in WAL mode and has no log. Then nobody has it open, and a normal read would create the log. */
    private static boolean isAtRest(Path file) throws IOException {
        if (Files.exists(file.resolveSibling(file.getFileName() + "-wal"))) {
            return false;
        }
        try (InputStream input = Files.newInputStream(file)) {
            byte[] header = input.readNBytes(VERSION_BYTE + 1);
            return header.length > VERSION_BYTE && header[VERSION_BYTE] == WRITE_AHEAD;
        }
    }

    /** Whether a file starts like a database. */
    public static boolean isDatabase(Path file) throws IOException {
        try (InputStream input = Files.newInputStream(file)) {
            return new String(input.readNBytes(SIGNATURE.length()), UTF_8).equals(SIGNATURE);
        }
    }

    public static <T> T read(Path file, Reading<T> reading) throws IOException {
        try (Sqlite database = new Sqlite(file)) {
            return reading.from(database);
        }
    }

    /** Lists a database's sessions, if it is there. A failure is a problem of the findings. */
    public static void survey(Path file, Findings findings, Reading<List<Findings.Found>> listing) {
        try {
            if (file.toFile().length() > 0) {
                read(file, listing).forEach(findings::add);
            }
        } catch (IOException | Limit.Exceeded cause) {
            findings.unreadable(file, cause);
        }
    }

    /** A session that has {@code size} bytes and last changed at {@code updated}. */
    public static Findings.Found session(
            Path database, String id, String folder, Json created, long size, Json updated) {
        Instant changed = requireNonNullElse(Fields.time(updated), Instant.EPOCH);
        return new Findings.Found(
                database.resolve("@" + URLEncoder.encode(id, UTF_8)),
                new FileStamp(size, TimeUnit.MILLISECONDS.toNanos(changed.toEpochMilli()), 0),
                requireNonNullElse(Fields.time(created), changed),
                folder);
    }

    /** The id in a path made by {@link #session}; empty for a file. */
    public static Optional<String> idOf(Path transcript) {
        String name = transcript.getFileName().toString();
        return name.startsWith("@") && Files.isRegularFile(databaseOf(transcript))
                ? Optional.of(URLDecoder.decode(name.substring(1), UTF_8))
                : Optional.empty();
    }

    public static Path databaseOf(Path transcript) {
        return requireNonNull(transcript.getParent());
    }

    /** For a database that lacks what a reader needs. */
    public static IOException changedFormat(String lack) {
        return new IOException("it has no " + lack + ", so its format may have changed");
    }

    /** Whether a text stands in any value of any table. Nothing that the database holds is read out of it. */
    public boolean holds(String text) throws IOException {
        for (Json column : rows(
                "SELECT m.name AS owner, c.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type = 'table' AND m.sql NOT LIKE 'CREATE VIRTUAL%'")) {
            if (row(
                            "SELECT 1 FROM " + identifier(column.text("owner")) + " WHERE instr(CAST("
                                    + identifier(column.text("name")) + " AS TEXT), ?) LIMIT 1",
                            text)
                    .isPresent()) {
                return true;
            }
        }
        return false;
    }

    private static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public boolean has(String table) throws IOException {
        return !rows("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?", table)
                .isEmpty();
    }

    /** Each row is an object, and a blob in it is text. */
    public List<Json> rows(String sql, Object... parameters) throws IOException {
        List<Json> rows = new ArrayList<>();
        forEach(sql, rows::add, parameters);
        return rows;
    }

    /** The first row, if any. */
    public Json row(String sql, Object... parameters) throws IOException {
        return rows(sql, parameters).stream().findFirst().orElse(Json.ABSENT);
    }

    public void forEach(String sql, Consumer<Json> action, Object... parameters) throws IOException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int at = 0; at < parameters.length; at++) {
                statement.setObject(at + 1, parameters[at]);
            }
            try (ResultSet results = statement.executeQuery()) {
                ResultSetMetaData columns = results.getMetaData();
                while (results.next()) {
                    Map<String, @Nullable Object> row = new LinkedHashMap<>();
                    for (int column = 1; column <= columns.getColumnCount(); column++) {
                        Object value = results.getObject(column);
                        row.put(
                                columns.getColumnLabel(column),
                                value instanceof byte[] bytes ? new String(bytes, UTF_8) : value);
                    }
                    action.accept(new Json(row));
                }
            }
        } catch (SQLException cause) {
            if (cause.getErrorCode() == SQLiteErrorCode.SQLITE_TOOBIG.code) {
                throw new Limit.Exceeded(Limit.RECORD);
            }
            throw new IOException(cause.getMessage(), cause);
        }
    }

    @Override
    public void close() throws IOException {
        try {
            connection.close();
        } catch (SQLException cause) {
            throw new IOException(cause.getMessage(), cause);
        }
    }
}
