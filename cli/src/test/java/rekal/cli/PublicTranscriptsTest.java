package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** Reads other projects' real transcripts, where they lie beside the checkout. */
class PublicTranscriptsTest extends InRepository {
    @Test
    void everyFileIsReadWithoutAWarningAndNoInjectedTextIsAHumans() throws IOException {
        Path transcripts = Sandbox.shared().resolve("transcripts");
        assumeTrue(Files.isDirectory(transcripts), "no public transcripts at " + transcripts);
        int staged = 0;
        for (String agent : List.of("claude-code", "codex")) {
            for (Path file : Sandbox.filesIn(transcripts.resolve(agent))) {
                String name = file.getFileName().toString().replace("transcript", "session-" + staged++);
                Path folder = agent.equals("codex")
                        ? repository.home.resolve(".codex/sessions")
                        : ClaudeTranscript.projectFolder(repository.home, repository.folder);
                Sandbox.write(
                        folder.resolve(name),
                        Files.readString(file)
                                .replaceAll("\"cwd\": ?\"[^\"]*\"", "\"cwd\":\"" + repository.folder + "\"")
                                .replaceAll("<cwd>[^<]*", "<cwd>" + repository.folder));
            }
        }

        assertThat(repository.checkpoint()).matches("rekal: \\d{3} session\\(s\\) captured\n");
        assertThat(
                        repository.rows(
                                "SELECT left(content, 80) FROM turns WHERE role = 'human' AND regexp_matches(content,"
                                        + " '^(<|\\[Request|Caveat:|# AGENTS|Warmup$|This session is being|Implement the following plan|Base directory|/\\S+$)|<system-reminder>|<ide_')"))
                .isEmpty();
        assertThat(
                        repository.rows(
                                "SELECT source FROM turns JOIN sessions s ON s.id = session_id GROUP BY 1 HAVING count(DISTINCT role) >= 3"))
                .hasSize(2);
        assertThat(repository.rows("SELECT count(*) > 0 FROM turns WHERE abandoned"))
                .containsExactly("true");
        assertThat(repository.checkpoint()).isEmpty();
    }
}
