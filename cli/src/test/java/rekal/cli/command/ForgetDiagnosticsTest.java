package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.capture.ledger.Table;
import rekal.cli.InRepository;
import rekal.engine.share.Pack;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** The lines that are kept of a failed command's output, in {@code export} and {@code forget}. */
class ForgetDiagnosticsTest extends InRepository {
    private static final String ERROR = "zeppelin.go:37:10: undefined: heliumValve";
    private static final String LINE = "delay = min(delay, thirtySeconds);\n";

    private List<String> kept() {
        repository.checkpoint();
        return repository.rows("SELECT error FROM diagnostics ORDER BY ts, line_number");
    }

    @Test
    void theyAreForgottenForGoodAndNeverPushed() {
        ClaudeTranscript session = repository
                .claude()
                .human("Cap the delay")
                .edit(repository.folder.resolve("Retry.java"), LINE)
                .failing("go build", ERROR);
        repository.commitText("Retry.java", LINE);
        assertThat(kept()).containsExactly(ERROR);
        assertThat(Pack.TABLES).doesNotContain(Table.DIAGNOSTIC_RECORDS);
        assertThat(repository.rekal("export", "HEAD").succeeded().out()).doesNotContain("heliumValve");
        assertThat(repository.rekal("export").out()).contains("\"format\":3", "diagnostic_records");

        repository.rekal("forget", session.id, "--turn", "0", "--yes").succeeded();
        Sandbox.write(session.file, "\n" + Sandbox.read(session.file));

        assertThat(kept()).isEmpty();
        assertThat(repository
                        .rekal("search", "heliumValve", "--mode", "keyword")
                        .exitCode())
                .isEqualTo(1);
        repository.rekal("verify").succeeded();
    }
}
