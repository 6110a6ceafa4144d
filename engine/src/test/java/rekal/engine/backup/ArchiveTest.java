package rekal.engine.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Table;
import rekal.capture.reader.ImportBytes;
import rekal.capture.store.SafeFiles;
import rekal.engine.EngineRepository;
import rekal.engine.Scenario;
import rekal.engine.integrity.Unwanted;
import rekal.engine.integrity.Verification;
import rekal.search.SearchRequest;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.ReleasedStore;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

class ArchiveTest extends Scenario {
    private ClaudeTranscript session;

    private void work() {
        session = agentWrites("Retry.java", Timeline.RETRY)
                .assistant("Backoff with jitter, \0 ünïcode 😀\u2028.\n```\nopen fence")
                .shell("git commit -m Retry", "[main 1234567] Retry");
        commit("Retry");
        repository.checkpoint();
        writes(next(session).human("Now the cache, with plumtreewinter"), "Cache.java", Timeline.CACHE);
        next(session).subagent("a1").human("Look around");
        commit("Cache");
        forget(repository, new Unwanted.Secret("plumtreewinter"));
    }

    private static List<List<String>> tables(EngineRepository of) {
        return of
                .rows("SELECT table_name FROM duckdb_tables() WHERE table_name <> 'checkpoint_state' ORDER BY 1")
                .stream()
                .map(table -> of.rows("SELECT COLUMNS(*)::VARCHAR FROM " + table + " ORDER BY ALL"))
                .toList();
    }

    @Test
    void anExportRestoresEqualTables() {
        work();
        Path file = Sandbox.write(directory.resolve("backup.jsonl"), backup(repository));
        EngineRepository empty = another("empty");
        importFile(empty, file);
        assertThat(tables(empty)).isEqualTo(tables(repository));
        assertValid(empty);
        assertThat(empty.found("jitter")).containsExactly(session.id);
        assertThat(importText(empty, backup(repository)).sessions()).isZero();
        assertThat(tables(empty)).isEqualTo(tables(repository));
    }

    @Test
    @Tag("long")
    void anExportJoinsALedgerThatHasSomeOfIt() {
        work();
        EngineRepository other = another("other");
        importText(
                other,
                String.join("\n", Sandbox.read(session.file).lines().limit(3).toList()));
        importText(other, backup(repository));
        importFile(other, session.file);
        for (String sql : List.of(
                "SELECT turn_index, content FROM turns",
                "SELECT call_order, path, outcome FROM tool_calls",
                "SELECT git_sha, file_path FROM files_touched JOIN checkpoints ON id = checkpoint_id",
                "SELECT sum(output_tokens) FROM token_usage")) {
            assertThat(other.rows(sql)).containsExactlyInAnyOrderElementsOf(repository.rows(sql));
        }
        assertValid(other);
    }

    @Test
    @Tag("long")
    void anExportThatIsNotWholeChangesNothing() {
        work();
        String export = backup(repository);
        EngineRepository empty = another("empty");
        Map.of(
                        export.replace("jitter", "jotter"),
                        "was changed",
                        export.substring(0, export.lastIndexOf("{\"end")),
                        "cut short",
                        export.replace("\"role\":\"human\"", "\"role\":7"),
                        "is damaged",
                        export.replace("\"format\":3", "\"format\":4"),
                        "Upgrade rekal",
                        export.replaceFirst("\\{", "{\"sorted\":true,"),
                        "unchanged")
                .forEach((text, reason) ->
                        assertThatThrownBy(() -> importText(empty, text)).hasMessageContaining(reason));
        assertThat(empty.rows("FROM batches")).isEmpty();
    }

    @Test
    @Tag("long")
    void aNewLedgerForgetsWhatTheExportHasForgotten() {
        work();
        String export = backup(repository);
        // As on another machine, to which the transcripts were copied.
        purge(repository);
        SafeFiles.delete(repository.home.resolve(".local/state"));
        repository.init();
        assertThatThrownBy(() -> importText(repository, export.replace("jitter", "jotter")))
                .hasMessageContaining("was changed");
        assertThat(repository.everythingStored()).contains("plumtreewinter");
        importText(repository, export);
        assertThat(repository.everythingStored()).doesNotContain("plumtreewinter");
        assertValid(repository);
    }

    @Test
    @Tag("long")
    void theStoredSamplesOpen() throws IOException {
        EngineRepository opened = another("opened");
        importText(repository, new String(ReleasedStore.sample("export-1.jsonl"), UTF_8));
        try (InputStream ledger =
                ImportBytes.unpacked(new ByteArrayInputStream(ReleasedStore.sample("ledger-1.db.zst")))) {
            Sandbox.write(opened.store().resolve("data.db"), ledger.readAllBytes());
        }
        for (EngineRepository sample : List.of(repository, opened)) {
            Verification found = verify(sample);
            assertThat(found.checkpoints()).isPositive();
            assertThat(found.problems()).isEmpty();
            assertThat(sample.search(SearchRequest.of("fixed retry delay")).hits())
                    .anyMatch(hit -> hit.session().title().contains("Retry failed webhook deliveries"));
        }
    }

    @Test
    void anExportHasTheCurrentFormatWhateverItHolds() {
        Json header = JsonText.parse(backup(repository).lines().findFirst().orElseThrow());

        assertThat(header.number("format")).isEqualTo(Ledger.FORMAT);
        assertThat(header.get("tables").fields()).hasSize(Table.values().length);
    }
}
