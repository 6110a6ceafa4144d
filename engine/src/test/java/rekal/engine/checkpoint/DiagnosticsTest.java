package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.capture.ledger.NoteRows;
import rekal.engine.InEngineRepository;
import rekal.engine.Integrity;
import rekal.engine.core.Engine;
import rekal.search.SearchRequest;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** The lines that are kept of a failed command's output. */
class DiagnosticsTest extends InEngineRepository {
    private static final String ERROR = "zeppelin.go:37:10: undefined: heliumValve";

    private List<String> kept() {
        repository.checkpoint();
        return repository.rows("SELECT error FROM diagnostics ORDER BY ts, line_number");
    }

    @Test
    void theTellingLinesAreKeptAndFoundAndBannersSourceAndFilesAreNot() {
        ClaudeTranscript session = repository
                .claude()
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
        assertThat(repository.search(SearchRequest.of(ERROR)).hits().getFirst().passages())
                .anyMatch(passage -> passage.snippet().contains("undefined: heliumValve"));
    }

    @Test
    void aResultThatComesInALaterCaptureIsJudgedByItsStoredCommand() {
        ClaudeTranscript session = repository.claude().human("Fix the build");
        String build = session.call("Bash", "command", "go build");
        String read = session.call("Bash", "command", "cat old.log; false");
        repository.checkpoint();
        session.result(build, ERROR, true).result(read, "error: from a file that was read", true);

        assertThat(kept()).containsExactly(ERROR);
    }

    @Test
    void aLedgerOfFormat1IsMigratedAndItsTranscriptsFillInThePast() {
        ClaudeTranscript session = repository.claude().human("Fix the build").failing("go build", "FAIL");
        repository.checkpoint();
        repository.tamper("DROP VIEW notes; DROP VIEW void_note_calls");
        NoteRows.TABLES.forEach(table -> repository.tamper("DROP TABLE " + table.label()));
        repository.tamper("DROP VIEW diagnostics; DROP TABLE diagnostic_records; UPDATE ledger_info SET format = 1");
        // The first reading found nothing to keep, as the earlier release would not have.
        Sandbox.write(session.file, Sandbox.read(session.file).replace("FAIL", ERROR));

        assertThat(kept()).containsExactly(ERROR);
        assertThat(repository.rows("SELECT count(*) FROM tool_calls")).containsExactly("1");
        try (Engine engine = Engine.open(repository.environment())) {
            assertThat(new Integrity(engine).verify(false, Progress.NONE).problems())
                    .isEmpty();
        }
    }
}
