package rekal.capture.ledger;

import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;
import rekal.capture.CacheScope;

/** Another program's DuckDB database, open for reading. Nothing in it can reach another file. */
public final class ForeignDatabase implements AutoCloseable {
    private final Ledger database;

    public ForeignDatabase(Path file) {
        database = new Ledger(file, true, true, CacheScope.none());
        database.execute("SET enable_external_access = false");
    }

    public Set<String> tables() {
        return Set.copyOf(database.select("SELECT table_name FROM duckdb_tables()", row -> row.text(1)));
    }

    public void forEach(String sql, Consumer<QueryRow> action) {
        database.forEach(sql, action);
    }

    @Override
    public void close() {
        database.close();
    }
}
