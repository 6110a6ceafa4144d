package rekal.capture.ledger;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rekal.capture.RekalException;
import rekal.capture.store.SafeFiles;

/** Writes the documented tables as Parquet, in the folders that Hive, Spark, Trino and DuckDB take for partitions. */
public final class Parquet {
    /** Each table, and the time that gives a row's month. A row without one goes by its batch's. */
    private static final List<List<String>> TABLES = Stream.of(
                    "sessions started_at",
                    "turns ts",
                    "tool_calls ts",
                    "session_commits ts",
                    "token_usage ts",
                    "checkpoints ts",
                    "checkpoint_sessions",
                    "files_touched",
                    "notes ts")
            .map(table -> List.of(table.split(" ")))
            .toList();

    private Parquet() {}

    /** Replaces this repository's partition of each table, and leaves the others'. Returns the rows of each. */
    public static Map<String, Long> write(Ledger ledger, Path folder, String repository) {
        Map<String, Long> counts = new LinkedHashMap<>();
        for (List<String> entry : TABLES) {
            String table = entry.getFirst();
            // Spark reads no UUIDs, and a seal means nothing outside the ledger.
            String columns = String.join(
                    ", ",
                    ledger.select(
                            "SELECT column_name, column_type FROM (DESCRIBE " + table
                                    + ") WHERE column_name NOT IN ('seq', 'salt', 'hash')",
                            row -> "t." + row.text(1)
                                    + (row.text(2).equals("UUID") ? "::VARCHAR AS " + row.text(1) : "")));
            Path target = SafeFiles.createFolder(folder.resolve(table)).resolve("repository=" + repository);
            Path aside = target.resolveSibling("." + repository + ".new");
            SafeFiles.delete(aside);
            // DuckDB gives its files the usual permissions, so they are written where nobody else can enter.
            closeToOthers(SafeFiles.createFolder(aside));
            ledger.execute("COPY (SELECT " + columns + ", strftime(coalesce("
                    + (entry.size() > 1 ? "t." + entry.getLast() + ", " : "") + "b.ts), '%Y-%m') AS month FROM " + table
                    + " t JOIN batches b USING (batch)) TO " + Sql.quoted(aside.toString())
                    + " (FORMAT parquet, COMPRESSION zstd, PARTITION_BY (month))");
            SafeFiles.delete(target);
            closeToOthers(aside);
            if (SafeFiles.list(aside).isEmpty()) {
                SafeFiles.delete(aside);
            } else {
                SafeFiles.move(aside, target);
            }
            counts.put(table, ledger.number("SELECT count(*) FROM " + table));
        }
        return counts;
    }

    private static void closeToOthers(Path path) {
        boolean folder = Files.isDirectory(path);
        try {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(folder ? "rwx------" : "rw-------"));
        } catch (IOException cause) {
            throw RekalException.cannot("write " + path, cause);
        }
        if (folder) {
            SafeFiles.list(path).forEach(Parquet::closeToOthers);
        }
    }
}
