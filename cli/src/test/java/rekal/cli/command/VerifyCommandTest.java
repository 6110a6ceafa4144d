package rekal.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Table;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Timeline;

class VerifyCommandTest extends InRepository {
    private Timeline timeline;

    @BeforeEach
    void makeTheFirstCommit() {
        timeline = new Timeline(repository);
    }

    private Path ledger() {
        return repository.store().resolve("data.db");
    }

    private void work() {
        timeline.agentWrites("Retry.java", Timeline.RETRY);
        timeline.commit("Retry");
        repository.checkpoint();
    }

    private String problems() {
        Output output = repository.rekal("verify", "--json");
        assertThat(output.exitCode()).as(output.toString()).isEqualTo(1);
        assertThat(JsonText.parse(output.out()).get("valid").isTrue()).isFalse();
        return JsonText.parse(output.out()).get("problems").texts().getFirst();
    }

    @Test
    void aValidLedgerIsCountedAndALostTailIsNamedUntilItIsAccepted() {
        work();
        Json verdict = repository.json("verify");
        assertThat(verdict.get("valid").isTrue()).isTrue();
        assertThat(verdict.number("checkpoints")).isEqualTo(1);
        assertThat(repository.git("cat-file", "blob", ChainHead.REF)).isEqualTo("1 " + verdict.text("head"));

        repository.tamper(Stream.concat(Stream.of(Table.values()).map(Table::label), Stream.of("batches"))
                .map(table -> "DELETE FROM " + table + ";")
                .collect(Collectors.joining()));

        assertThat(problems()).contains("cut off");
        assertThat(repository.rekal("verify").out()).contains("Not valid", "cut off");
        repository.rekal("verify", "--accept").succeeded();
    }

    @Test
    void aDamagedLedgerIsNeverOverwrittenAndNothingIsLost() throws IOException {
        work();
        byte[] sound = Files.readAllBytes(ledger());
        for (byte[] damaged : List.of(
                new byte[0], "not a database".repeat(2000).getBytes(UTF_8), Arrays.copyOf(sound, sound.length / 2))) {
            Files.write(ledger(), damaged);
            timeline.agentWrites("Late.java", Timeline.CACHE + damaged.length);
            timeline.commit("Late");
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
        assertThat(repository.json("status").number("sessions")).isEqualTo(4);
        repository.rekal("verify").succeeded();
    }

    @Test
    void viewsThatAreNotTodaysAreNeverReadAndGoAtTheNextWrite() {
        ClaudeTranscript session = repository.claude().human("pelican");
        repository.checkpoint();
        repository.tamper("CREATE OR REPLACE VIEW turns AS SELECT 1 AS old; DROP VIEW session_facets");

        String sql = "SELECT content, turn_count FROM turns_ft JOIN session_facets USING (session_id)";
        assertThat(repository.rekal("query", "--json", sql).succeeded().out().lines())
                .containsExactly("{\"content\":\"pelican\",\"turn_count\":1}");
        assertThat(repository.rekal("verify").exitCode()).isEqualTo(1);

        session.human("albatross");
        repository.checkpoint();
        repository.rekal("verify").succeeded();
    }
}
