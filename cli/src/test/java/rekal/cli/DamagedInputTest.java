package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.reader.JsonLines;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

class DamagedInputTest extends InRepository {
    /** One more record of a session, not yet in its file. */
    private String record(ClaudeTranscript session, String text) {
        Path own = session.file;
        session.file = directory.resolve(UUID.randomUUID().toString());
        String line = Sandbox.read(session.human(text).file).strip();
        session.file = own;
        return line;
    }

    @Test
    void aHalfWrittenLastLineWaits() {
        ClaudeTranscript session = repository.claude().human("one");
        String line = record(session, "two");
        Sandbox.append(session.file, line.substring(0, 90));
        assertThat(repository.checkpoint()).isEqualTo("rekal: 1 session(s) captured\n");

        Sandbox.append(session.file, line.substring(90));
        assertThat(repository.capturedTurns()).containsExactly("human|one", "human|two");
        assertThat(repository.json("status").number("damaged_records")).isZero();
    }

    @Test
    void aDamagedRecordCostsThatRecordAlone() {
        ClaudeTranscript session = repository.claude();
        Sandbox.append(
                session.file,
                "\uFEFF" + record(session, "bom") + "\r\n\nnot json\n"
                        + record(session, "cut").substring(0, 70) + record(session, "whole {\"") + "\n"
                        + record(session, "left") + record(session, "right") + "\n\0\0\0" + record(session, "nul")
                        + "\n[1]\n{\"type\":\"user\",\"message\":7}\n");

        assertThat(repository.checkpoint()).contains("skipped 3 damaged record(s) in ~/.claude/projects/", session.id);
        assertThat(repository.capturedTurns())
                .containsExactly("human|bom", "human|whole {\"", "human|left", "human|right", "human|nul");
        assertThat(repository.json("status").number("damaged_records")).isEqualTo(3);
        assertThat(repository.checkpoint()).isEmpty();
    }

    @Test
    @Tag("long")
    void aLongLineIsReadAndAnEndlessOneIsSkippedWithAWarning() throws IOException {
        ClaudeTranscript session = repository
                .claude()
                .human("before")
                .shell("git commit -m x", "x".repeat(30 << 20) + "\n[main 1a2b3c4] Found");
        try (RandomAccessFile file = new RandomAccessFile(session.file.toFile(), "rw")) {
            file.setLength(file.length() + JsonLines.MAX_LINE_BYTES + 10);
        }
        Sandbox.append(session.file, "\n");
        session.human("after");

        assertThat(repository.checkpoint()).contains("1 line(s) longer than 128 MiB");
        assertThat(repository.capturedTurns()).containsExactly("human|before", "human|after");
        assertThat(repository.rows("SELECT subject FROM session_commits")).containsExactly("Found");
    }

    @Test
    void whatCannotBeReadIsAProblemAndTheRestIsCaptured() {
        repository.claude().human("fine");
        Sandbox.write(repository.home.resolve(".codex/sessions"), "a file where a folder should be");
        Sandbox.write(repository.home.resolve(".codex/archived_sessions/rollout-x.jsonl.zst"), "not compressed");

        assertThat(repository.checkpoint())
                .contains("1 session(s) captured", "cannot read ~/.codex/sessions", "rollout-x.jsonl.zst");
        assertThat(repository.json("status").get("problems").texts()).hasSize(2);
    }

    @Test
    void aDamagedOrNewerLedgerIsRefusedAndLeftAlone() throws Exception {
        Path ledger = repository.store().resolve("data.db");
        repository.claude().human("waiting");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + ledger
                        + ";autoinstall_known_extensions=false;autoload_known_extensions=false");
                Statement statement = connection.createStatement()) {
            statement.execute("UPDATE ledger_info SET format = 99");
        }
        assertThat(repository.rekal("checkpoint").err()).contains("format 99", "Upgrade rekal");

        Sandbox.write(ledger, "garbage".repeat(2000));
        for (String command : List.of("checkpoint", "init", "log", "index")) {
            Output output = repository.rekal(command);
            assertThat(output.exitCode()).isEqualTo(2);
            assertThat(output.err()).contains("cannot read the ledger").hasLineCount(2);
        }
        assertThat(ledger).hasContent("garbage".repeat(2000));
        assertThat(repository.json("status").get("problems").texts()).isNotEmpty();
    }
}
