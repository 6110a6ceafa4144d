package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.cli.InRepository;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

class UnreadableLedgerTest extends InRepository {
    @Test
    void aDamagedOrNewerLedgerIsRefusedAndLeftAlone() {
        Path ledger = repository.store().resolve("data.db");
        repository.claude().human("waiting");
        repository.tamper("UPDATE ledger_info SET format = 99");
        assertThat(repository.rekal("checkpoint").err()).contains("format 99", "Upgrade rekal");

        Sandbox.write(ledger, "garbage".repeat(2000));
        for (String command : List.of("checkpoint", "init", "log", "index")) {
            Output output = repository.rekal(command);
            assertThat(output.exitCode()).isEqualTo(2);
            assertThat(output.err())
                    .as(command)
                    .contains("cannot read the ledger")
                    .hasLineCount(2);
        }
        assertThat(ledger).hasContent("garbage".repeat(2000));
        assertThat(repository.json("status").get("problems").texts()).isNotEmpty();
    }
}
