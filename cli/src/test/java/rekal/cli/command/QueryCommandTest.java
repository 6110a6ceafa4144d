package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

class QueryCommandTest extends InRepository {
    @BeforeEach
    void capture() {
        ClaudeTranscript session = repository.claude();
        IntStream.range(0, 25).forEach(i -> session.human("ask " + i).assistant("answer " + i));
        repository.commit("a.txt");
    }

    @Test
    void queryReadsEveryDocumentedTableAndType() {
        for (String table : repository.rows("SHOW TABLES")) {
            repository.rekal("query", "FROM " + table).succeeded();
        }
        assertThat(repository
                        .json("query", "SELECT turn_count FROM session_facets JOIN files_index USING (session_id);")
                        .number("turn_count"))
                .isEqualTo(50);
        assertThat(repository
                        .rekal(
                                "query",
                                "--json",
                                "WITH a AS (SELECT 1.5 n, [1, NULL] l, {'k': true} s, TIMESTAMP '2026-03-29 02:30:00' t, 'nan'::DOUBLE d) FROM a")
                        .out())
                .isEqualTo(
                        "{\"n\":1.5,\"l\":[1,null],\"s\":{\"k\":true},\"t\":\"2026-03-29T02:30:00.000Z\",\"d\":\"NaN\"}\n");
        assertThat(repository.rekal("query", "SELECT nope FROM turns").err())
                .contains("nope")
                .doesNotContain("Exception");
    }

    @Test
    void queryCannotWriteReadOtherFilesOrLoadExtensions() throws IOException {
        repository.checkpoint();
        Path ledger = repository.store().resolve("data.db");
        Path other = Sandbox.write(directory.resolve("other.csv"), "a\nprivate\n");
        byte[] before = Files.readAllBytes(ledger);

        for (String sql : List.of(
                "DELETE FROM turn_records",
                "SELECT 1; SELECT 2",
                "COPY (SELECT 1) TO '" + ledger + "'; SELECT 1",
                "COPY turns TO '" + other + "'",
                "FROM read_text('" + other + "')",
                "FROM '" + other + "'",
                "SELECT (FROM glob('/*') LIMIT 1)",
                "ATTACH '" + other + ".db'",
                "INSTALL fts",
                "LOAD fts",
                "SET enable_external_access = true",
                "FROM query('SELECT 1')",
                "FROM enable_logging(storage = 'file', storage_path = '" + ledger + "')",
                "EXPLAIN ANALYZE DELETE FROM turn_records",
                "CREATE TEMP TABLE t AS SELECT 1",
                "SELECT getenv('HOME')",
                "",
                "SELEC")) {
            Output output = repository.rekal("query", sql);
            assertThat(output.exitCode()).as(sql).isEqualTo(2);
            assertThat(output.out()).isEmpty();
            assertThat(output.err()).doesNotContain("private", "unexpected");
        }
        assertThat(ledger).hasBinaryContent(before);
        assertThat(other).hasContent("a\nprivate");
    }
}
