package rekal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.reader.ImportBytes;
import rekal.capture.store.SafeFiles;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

class ExportTest extends Workshop {
    private ClaudeTranscript session;

    @BeforeEach
    void work() {
        session = agentWrites("Retry.java", RETRY)
                .assistant("Backoff with jitter, \0 ünïcode 😀\u2028.\n```\nopen fence")
                .shell("git commit -m Retry", "[main 1234567] Retry");
        commit("Retry");
        repository.checkpoint();
        writes(next(session).human("Now the cache, with plumtreewinter"), "Cache.java", CACHE);
        next(session).subagent("a1").human("Look around");
        commit("Cache");
        repository.answering("plumtreewinter", "forget", "--text", "--yes").succeeded();
    }

    private TestRepository another(String name) {
        return TestRepository.initialized(SafeFiles.createFolder(directory.resolve(name)));
    }

    private static List<List<String>> tables(TestRepository of) {
        return of
                .rows("SELECT table_name FROM duckdb_tables() WHERE table_name <> 'checkpoint_state' ORDER BY 1")
                .stream()
                .map(table -> of.rows("FROM " + table + " ORDER BY ALL"))
                .toList();
    }

    @Test
    void anExportRestoresEqualTables() {
        Path file = directory.resolve("backup.jsonl");
        repository.rekal("export", "-o", file.toString()).succeeded();
        TestRepository empty = another("empty");
        empty.rekal("import", file.toString()).succeeded();
        assertThat(tables(empty)).isEqualTo(tables(repository));
        empty.rekal("verify").succeeded();
        assertThat(empty.found("jitter")).containsExactly(session.id);
        assertThat(empty.answering(repository.rekal("export").out(), "import", "-")
                        .succeeded()
                        .out())
                .contains("nothing new");
        assertThat(tables(empty)).isEqualTo(tables(repository));
    }

    @Test
    void anExportJoinsALedgerThatHasSomeOfIt() {
        TestRepository other = another("other");
        other.answering(
                        String.join(
                                "\n",
                                Sandbox.read(session.file).lines().limit(3).toList()),
                        "import",
                        "-")
                .succeeded();
        other.answering(repository.rekal("export").out(), "import", "-").succeeded();
        other.rekal("import", session.file.toString()).succeeded();
        for (String sql : List.of(
                "SELECT turn_index, content FROM turns",
                "SELECT call_order, path, outcome FROM tool_calls",
                "SELECT git_sha, file_path FROM files_touched JOIN checkpoints ON id = checkpoint_id",
                "SELECT sum(output_tokens) FROM token_usage")) {
            assertThat(other.rows(sql)).containsExactlyInAnyOrderElementsOf(repository.rows(sql));
        }
        other.rekal("verify").succeeded();
    }

    @Test
    void anExportThatIsNotWholeChangesNothing() {
        String export = repository.rekal("export").out();
        TestRepository empty = another("empty");
        Map.of(
                        export.replace("jitter", "jotter"),
                        "was changed",
                        export.substring(0, export.lastIndexOf("{\"end")),
                        "cut short",
                        export.replace("\"role\":\"human\"", "\"role\":7"),
                        "is damaged",
                        export.replace("\"format\":1", "\"format\":3"),
                        "Upgrade rekal",
                        export.replaceFirst("\\{", "{\"sorted\":true,"),
                        "unchanged")
                .forEach((text, reason) ->
                        assertThat(empty.answering(text, "import", "-").err()).contains(reason));
        assertThat(empty.rows("FROM batches")).isEmpty();
    }

    @Test
    void markdownTellsASessionOrWhatLedToCommits() {
        assertThat(repository.rekal("export", session.id).succeeded().out())
                .startsWith("## Please write")
                .contains("> open fence", "Now the cache");
        assertThat(repository.rekal("export", "HEAD").succeeded().out())
                .contains("**human** (turn 2)")
                .doesNotContain("jitter", "Retry.java");
        assertThat(repository.rekal("export", "HEAD~2..HEAD").succeeded().out()).contains("jitter", "Now the cache");
        assertThat(repository.rekal("export", "HEAD~2").exitCode()).isEqualTo(1);
    }

    @Test
    void parquetIsPartitionedAndReplacesOnlyItsOwnRepository() {
        for (String name : List.of("app", "other", "app")) {
            repository
                    .rekal("export", "--format", "parquet", "-o", "../lake", "--name", name)
                    .succeeded();
        }
        assertThat(repository.root.resolve("lake/turns/repository=app/month=2026-02"))
                .isNotEmptyDirectory();
        repository.tamper("CREATE TABLE lake AS FROM read_parquet('" + repository.root
                + "/lake/turns/*/*/*.parquet', hive_partitioning = true)");
        assertThat(repository.rows("SELECT repository, count(*) FROM lake GROUP BY 1 ORDER BY 1"))
                .containsExactly("app|4", "other|4");
    }

    @Test
    void theStoredSamplesOpen() throws IOException {
        TestRepository restored = another("restored");
        TestRepository opened = another("opened");
        try (InputStream export = getClass().getResourceAsStream("/formats/export-1.jsonl");
                InputStream ledger = ImportBytes.unpacked(getClass().getResourceAsStream("/formats/ledger-1.db.zst"))) {
            restored.answering(new String(export.readAllBytes(), UTF_8), "import", "-")
                    .succeeded();
            Sandbox.write(opened.store().resolve("data.db"), ledger.readAllBytes());
        }
        for (TestRepository sample : List.of(restored, opened)) {
            assertThat(sample.json("verify").number("checkpoints")).isPositive();
            sample.rekal("verify").succeeded();
            assertThat(sample.rekal("search", "fixed retry delay").out()).contains("Retry failed webhook deliveries");
        }
    }

    @Test
    void severalRepositoriesAreSearchedAtOnce() {
        TestRepository other = another("other");
        ClaudeTranscript there = other.claude().human("Is there jitter in the zeppelin?");
        other.checkpoint();

        Output output = repository.rekal(
                "search", "zeppelin", "--repo", ".", "--repo", other.folder.toString(), "--repo", "nowhere");
        assertThat(output.exitCode()).isEqualTo(2);
        assertThat(output.out()).contains("rekal -C " + other.folder + " show");
        assertThat(output.err()).contains("nowhere");
        assertThat(repository.found("jitter", "--repo", ".", "--repo", other.folder.toString()))
                .containsExactlyInAnyOrder(session.id, there.id);
    }

    @Test
    void aNewLedgerForgetsWhatTheExportHasForgotten() {
        String export = repository.rekal("export").out();
        // As on another machine, to which the transcripts were copied.
        repository.rekal("clean", "--purge", "--yes").succeeded();
        SafeFiles.delete(repository.home.resolve(".local/state"));
        repository.rekal("init").succeeded();
        assertThat(repository
                        .answering(export.replace("jitter", "jotter"), "import", "-")
                        .err())
                .contains("was changed");
        assertThat(repository.everythingStored()).contains("plumtreewinter");
        repository.answering(export, "import", "-").succeeded();
        assertThat(repository.everythingStored()).doesNotContain("plumtreewinter");
        repository.rekal("verify").succeeded();
    }

    @Test
    void aFilesEndingNamesTheFormat() {
        ClaudeTranscript session = agentWrites("Retry.java", RETRY);
        repository.checkpoint();
        assertThat(repository.rekal("export", "-o", "notes.md").err()).contains("name a session");
        assertThat(repository.folder.resolve("notes.md")).doesNotExist();
        repository.rekal("export", "-o", "backup.jsonl").succeeded();
        assertThat(repository.rekal("export", session.id, "-o", "backup.jsonl").exitCode())
                .isEqualTo(2);
        assertThat(repository.folder.resolve("backup.jsonl")).content().contains("rekal.export");
        assertThat(repository.json("export", "-o", "lake.parquet").text("format"))
                .isEqualTo("parquet");
    }
}
