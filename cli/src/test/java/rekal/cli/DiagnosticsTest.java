package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.capture.ledger.Table;
import rekal.engine.share.Pack;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** The lines that are kept of a failed command's output. */
class DiagnosticsTest extends Workshop {
    private static final String ERROR = "zeppelin.go:37:10: undefined: heliumValve";

    private List<String> kept() {
        repository.checkpoint();
        return repository.rows("SELECT error FROM diagnostics ORDER BY ts, line_number");
    }

    @Test
    void theTellingLinesAreKeptAndFoundAndBannersSourceAndFilesAreNot() {
        ClaudeTranscript session = next(repository.claude())
                .human("Fix the build")
                .failing(
                        "mise run lint 2>&1 | tail -20",
                        "Exit code 1\n[lint] $ golangci-lint run\n\u001b[31m" + ERROR
                                + "\u001b[0m\n\tfail(heliumValve)\n\t     ^\n1 issues:\n[lint] ERROR task failed")
                .failing(
                        "cat notes.txt missing.txt",
                        "Exit code 1\nerror: the merger with the airline failed\ncat: missing.txt: No such file or directory")
                .failing("./deploy", "error: cannot log in with password=hunter2hunter2 today");
        session.result(session.call("Read", "file_path", "a.txt"), "error: this file cannot be read at all", true);

        assertThat(kept())
                .containsExactly(
                        ERROR,
                        "cat: missing.txt: No such file or directory",
                        "error: cannot log in with password=[REDACTED] today");
        assertThat(repository.rekal("search", ERROR).out()).contains("undefined: heliumValve");
    }

    @Test
    void aResultThatComesInALaterCaptureIsJudgedByItsStoredCommand() {
        ClaudeTranscript session = next(repository.claude()).human("Fix the build");
        String build = session.call("Bash", "command", "go build");
        String read = session.call("Bash", "command", "cat old.log; false");
        repository.checkpoint();
        session.result(build, ERROR, true).result(read, "error: from a file that was read", true);

        assertThat(kept()).containsExactly(ERROR);
    }

    @Test
    void theyAreForgottenForGoodAndNeverPushed() {
        ClaudeTranscript session = agentWrites("Retry.java", RETRY).failing("go build", ERROR);
        commit("Retry");
        assertThat(kept()).containsExactly(ERROR);
        assertThat(Pack.TABLES).doesNotContain(Table.DIAGNOSTIC_RECORDS);
        assertThat(repository.rekal("export", "HEAD").succeeded().out()).doesNotContain("heliumValve");
        assertThat(repository.rekal("export").out()).contains("\"format\":2", "diagnostic_records");

        repository.rekal("forget", session.id, "--turn", "0", "--yes").succeeded();
        Sandbox.write(session.file, "\n" + Sandbox.read(session.file));

        assertThat(kept()).isEmpty();
        assertThat(repository
                        .rekal("search", "heliumValve", "--mode", "keyword")
                        .exitCode())
                .isEqualTo(1);
        repository.rekal("verify").succeeded();
    }

    @Test
    void aLedgerOfFormat1IsMigratedAndItsTranscriptsFillInThePast() {
        ClaudeTranscript session =
                next(repository.claude()).human("Fix the build").failing("go build", "FAIL");
        repository.checkpoint();
        repository.tamper("DROP VIEW diagnostics; DROP TABLE diagnostic_records; UPDATE ledger_info SET format = 1");
        // The first reading found nothing to keep, as the earlier release would not have.
        Sandbox.write(session.file, Sandbox.read(session.file).replace("FAIL", ERROR));

        assertThat(kept()).containsExactly(ERROR);
        assertThat(repository.rows("SELECT count(*) FROM tool_calls")).containsExactly("1");
        repository.rekal("verify").succeeded();
    }
}
