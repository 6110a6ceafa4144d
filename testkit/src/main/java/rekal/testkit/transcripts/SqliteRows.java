package rekal.testkit.transcripts;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import rekal.testkit.Jsons;
import rekal.testkit.Sandbox;

/** Changes to an agent's database, which {@link #write} makes in one transaction. */
final class SqliteRows {
    private record Change(String sql, List<Object> values) {}

    private final Fixtures fixtures;
    private final String inHome;
    private final List<Change> changes = new ArrayList<>();

    SqliteRows(Fixtures fixtures, String inHome) {
        this.fixtures = fixtures;
        this.inHome = inHome;
    }

    /** Adds a row, in place of one with the same first column. A table is made when it is first named. A map becomes JSON. */
    SqliteRows put(String table, String columns, Object... values) {
        run("CREATE TABLE IF NOT EXISTS " + table + " (" + columns.replaceFirst(",", " UNIQUE,") + ")");
        return run("REPLACE INTO " + table + " VALUES (" + String.join(", ", Collections.nCopies(values.length, "?")) + ")", values);
    }

    SqliteRows run(String sql, Object... values) {
        changes.add(new Change(sql, Arrays.asList(values)));
        return this;
    }

    void write() {
        Sandbox.unchecked(() -> {
            try (Connection database = fixtures.open(fixtures.home.resolve(inHome))) {
                database.setAutoCommit(false);
                for (Change change : changes) {
                    make(change, database);
                }
                database.commit();
            }
            return null;
        });
    }

    private static void make(Change change, Connection database) throws SQLException {
        try (PreparedStatement statement = database.prepareStatement(change.sql)) {
            for (int at = 0; at < change.values.size(); at++) {
                Object value = change.values.get(at);
                statement.setObject(at + 1, value instanceof Map ? Jsons.write(value) : value);
            }
            statement.execute();
        }
    }
}
