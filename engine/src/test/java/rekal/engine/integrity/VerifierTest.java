package rekal.engine.integrity;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Table;
import rekal.engine.Integrity;
import rekal.engine.Scenario;
import rekal.engine.core.Engine;
import rekal.engine.core.Indexing;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

class VerifierTest extends Scenario {
    private static final long SEED = 20_268;

    private Path ledger() {
        return repository.store().resolve("data.db");
    }

    /** Adds a batch for each round. */
    private void work(int rounds) {
        for (int round = 0; round < rounds; round++) {
            ClaudeTranscript session = agentWrites("File" + round + ".java", Timeline.RETRY + round);
            session.assistant("Written, in round " + round + ": \0 ünïcode 😀.")
                    .shell("git commit -m Add", "[main 1234567] Add");
            commit("Add");
            repository.checkpoint();
        }
    }

    private String firstProblem() {
        Verification found = verify(repository);
        assertThat(found.valid()).isFalse();
        return found.problems().getFirst();
    }

    @Test
    void aLedgerThatOnlyGrewIsValid() {
        assertThat(verify(repository).valid()).isTrue();
        work(3);
        Verification verdict = verify(repository);
        assertThat(verdict.problems()).isEmpty();
        assertThat(verdict.checkpoints()).isEqualTo(3);
        assertThat(repository.git("cat-file", "blob", ChainHead.REF)).isEqualTo("3 " + verdict.head());
        assertThat(repository.git("log", "--all", "--oneline").lines()).hasSize(4);
    }

    @Test
    @Tag("long")
    void anyOneChangeToARowFailsAndIsNamed() throws IOException {
        work(3);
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
                assertThat(firstProblem())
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
    @Tag("long")
    void aChangeToTheChainFails() throws IOException {
        work(3);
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
                    assertThat(firstProblem()).as(sql).contains(named);
                    Sandbox.write(ledger(), sound);
                });
    }

    @Test
    @Tag("long")
    void aCutTailShowsEvenAfterTheLedgerGrowsAgain() {
        work(3);
        repository.tamper(Stream.concat(Stream.of(Table.values()).map(Table::label), Stream.of("batches"))
                .map(table -> "DELETE FROM " + table + " WHERE batch = 3;")
                .collect(Collectors.joining()));
        assertThat(firstProblem()).contains("ends at batch 2", "cut off");
        work(2);
        assertThat(firstProblem()).contains("batch 3 is not the one");
        assertThat(repository
                        .withEngine(engine -> new Integrity(engine).verify(true, Progress.NONE))
                        .problems())
                .isEmpty();
        assertValid(repository);
    }

    @Test
    void aRefThatLagsIsValidAndCatchesUp() {
        work(1);
        String early = repository.git("rev-parse", ChainHead.REF);
        work(1);
        repository.git("update-ref", ChainHead.REF, early);
        assertValid(repository);
        work(1);
        assertThat(repository.git("cat-file", "blob", ChainHead.REF)).startsWith("3 ");
        purge(repository);
        assertThat(repository.git("for-each-ref", "refs/rekal")).isEmpty();
    }

    @Test
    @Tag("long")
    void aDamagedIndexIsNamed() throws IOException {
        work(3);
        Path segment = Sandbox.filesIn(repository.store().resolve("index")).stream()
                .max(Comparator.comparingLong(file -> file.toFile().length()))
                .orElseThrow();
        byte[] bytes = Files.readAllBytes(segment);
        bytes[bytes.length / 2] ^= 1;
        Files.write(segment, bytes);
        assertThat(firstProblem()).contains("index", "rekal index");
        try (Engine engine = Engine.open(repository.environment())) {
            new Indexing(engine).rebuild(Progress.NONE);
        }
        assertValid(repository);
    }
}
