package rekal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Table;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

class VerifyTest extends Workshop {
    private static final long SEED = 20_268;

    private Path ledger() {
        return repository.store().resolve("data.db");
    }

    private void work() {
        for (int round = 0; round < 3; round++) {
            ClaudeTranscript session = agentWrites("File" + round + ".java", RETRY + round);
            session.assistant("Written, in round " + round + ": \0 ünïcode 😀.")
                    .shell("git commit -m Add", "[main 1234567] Add");
            commit("Add");
            repository.checkpoint();
        }
    }

    private String problems() {
        Output output = repository.rekal("verify", "--json");
        assertThat(output.exitCode()).as(output.toString()).isEqualTo(1);
        assertThat(JsonText.parse(output.out()).get("valid").isTrue()).isFalse();
        return JsonText.parse(output.out()).get("problems").texts().getFirst();
    }

    @Test
    void aLedgerThatOnlyGrewIsValid() {
        assertThat(repository.json("verify").get("valid").isTrue()).isTrue();
        work();
        Json verdict = repository.json("verify");
        assertThat(verdict.get("problems").items()).isEmpty();
        assertThat(verdict.number("checkpoints")).isEqualTo(3);
        assertThat(repository.git("cat-file", "blob", ChainHead.REF)).isEqualTo("3 " + verdict.text("head"));
        assertThat(repository.git("log", "--all", "--oneline").lines()).hasSize(4);
    }

    @Test
    @Tag("long")
    void anyOneChangeToARowFailsAndIsNamed() throws IOException {
        work();
        byte[] sound = Files.readAllBytes(ledger());
        Random random = new Random(SEED);
        for (Table table : Table.values()) {
            List<String> places = repository.rows("SELECT batch, seq FROM " + table.label() + " ORDER BY ALL");
            for (String change : places.isEmpty() ? List.<String>of() : changes(table)) {
                String[] place = places.get(random.nextInt(places.size())).split("\\|");
                String sql = change.replace("THIS", "batch = " + place[0] + " AND seq = " + place[1])
                        .replace("BATCH", place[0])
                        .replace("SEQ", place[1]);
                repository.tamper(sql);
                assertThat(problems())
                        .as("seed %d: %s", SEED, sql)
                        .contains(
                                "batch " + place[0] + " (checkpoint",
                                sql.contains("SET seq") ? "row " : "row " + place[1] + " ");
                Files.write(ledger(), sound);
            }
        }
    }

    private static List<String> changes(Table table) {
        String name = table.label();
        List<String> changes = new ArrayList<>(List.of(
                "DELETE FROM " + name + " WHERE THIS",
                "INSERT INTO " + name + " FROM " + name + " WHERE THIS",
                "UPDATE " + name + " SET seq = seq + 1 WHERE THIS",
                "UPDATE " + name + " SET salt = NULL WHERE THIS"));
        for (Table.Column column : table.columns()) {
            String other = switch (column.type()) {
                case VARCHAR -> "concat(X, 'x')";
                case INTEGER, BIGINT -> "xor(coalesce(X, 0), 1)";
                case TIMESTAMP -> "coalesce(X, '2026-01-01') + INTERVAL 1 MICROSECOND";
                case BOOLEAN -> "NOT X";
                case UUID -> "uuid()";
                case LIST -> "list_append(X, 7)";
            };
            changes.add("UPDATE " + name + " SET " + column.name() + " = " + other.replace("X", column.name())
                    + " WHERE THIS");
        }
        return changes;
    }

    @Test
    void aChangeToTheChainFails() throws IOException {
        work();
        byte[] sound = Files.readAllBytes(ledger());
        Map.of(
                        "UPDATE batches SET time_ns = time_ns + 1 WHERE batch = 2",
                        "batch 2 ",
                        "UPDATE batches SET git_sha = NULL WHERE batch = 3",
                        "batch 3 ",
                        "UPDATE batches SET ts = ts + INTERVAL 1 DAY WHERE batch = 1",
                        "batch 1 ",
                        "DELETE FROM batches WHERE batch = 2",
                        "batch 2 before it is missing",
                        "DELETE FROM batches WHERE batch = 3",
                        "has no receipt",
                        "UPDATE ledger_info SET clone_id = 'other'",
                        "ledger_info",
                        "UPDATE turn_records SET turn_index = 1 - turn_index WHERE batch = 2",
                        "turn_records",
                        "CREATE OR REPLACE VIEW turns_ft AS FROM turns WHERE role <> 'human'",
                        "the view turns_ft",
                        "DROP VIEW token_usage",
                        "the view token_usage",
                        "DROP TABLE repeats",
                        "cannot read the ledger")
                .forEach((sql, named) -> {
                    repository.tamper(sql);
                    assertThat(problems()).as(sql).contains(named);
                    Sandbox.write(ledger(), sound);
                });
    }

    @Test
    void aCutTailShowsEvenAfterTheLedgerGrowsAgain() {
        work();
        repository.tamper(Stream.concat(Stream.of(Table.values()).map(Table::label), Stream.of("batches"))
                .map(table -> "DELETE FROM " + table + " WHERE batch = 3;")
                .collect(Collectors.joining()));
        assertThat(problems()).contains("ends at batch 2", "cut off");
        work();
        assertThat(problems()).contains("batch 3 is not the one");
        repository.rekal("verify", "--accept").succeeded();
        repository.rekal("verify").succeeded();
    }

    @Test
    void aRefThatLagsIsValidAndCatchesUp() {
        work();
        String early = repository.git("rev-parse", ChainHead.REF);
        work();
        repository.git("update-ref", ChainHead.REF, early);
        repository.rekal("verify").succeeded();
        work();
        assertThat(repository.git("cat-file", "blob", ChainHead.REF)).startsWith("9 ");
        repository.rekal("clean", "--purge", "--yes").succeeded();
        assertThat(repository.git("for-each-ref", "refs/rekal")).isEmpty();
    }

    @Test
    void aDamagedIndexIsNamed() throws IOException {
        work();
        Path segment = Sandbox.filesIn(repository.store().resolve("index")).stream()
                .max(Comparator.comparingLong(file -> file.toFile().length()))
                .orElseThrow();
        byte[] bytes = Files.readAllBytes(segment);
        bytes[bytes.length / 2] ^= 1;
        Files.write(segment, bytes);
        assertThat(problems()).contains("index", "rekal index");
        repository.rekal("index").succeeded();
        repository.rekal("verify").succeeded();
    }

    @Test
    void aDamagedLedgerIsNeverOverwrittenAndNothingIsLost() throws IOException {
        work();
        byte[] sound = Files.readAllBytes(ledger());
        for (byte[] damaged : List.of(
                new byte[0], "not a database".repeat(2000).getBytes(UTF_8), Arrays.copyOf(sound, sound.length / 2))) {
            Files.write(ledger(), damaged);
            agentWrites("Late.java", CACHE + damaged.length);
            commit("Late");
            for (String command : List.of("checkpoint", "init")) {
                Output output = repository.rekal(command);
                assertThat(output.exitCode()).isEqualTo(2);
                assertThat(output.err()).contains("data.db", "backup");
            }
            assertThat(problems()).contains("data.db");
            assertThat(ledger()).hasBinaryContent(damaged);
        }
        Files.write(ledger(), sound);
        repository.checkpoint();
        assertThat(repository.json("status").number("sessions")).isEqualTo(6);
        repository.rekal("verify").succeeded();
    }
}
