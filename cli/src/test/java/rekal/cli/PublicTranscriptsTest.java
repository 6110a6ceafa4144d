package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.json.JsonText;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** Reads other projects' real transcripts, where they lie beside the checkout. */
class PublicTranscriptsTest extends InRepository {
    /** What is left out describes a session, or is one part of OpenCode's storage, which is read whole below. */
    @Test
    @Tag("long")
    void everyFileImportsOrIsKnownToHoldNoTurns() {
        Path transcripts = Sandbox.shared().resolve("transcripts");
        assumeTrue(Files.isDirectory(transcripts), "no public transcripts at " + transcripts);
        for (String agent :
                List.of("gemini-cli", "copilot-cli", "cursor", "opencode", "kiro", "aider", "codex", "claude-code")) {
            List<String> files = Sandbox.filesIn(transcripts.resolve(agent)).stream()
                    .filter(file -> file.toFile().length() > 0)
                    .map(Path::toString)
                    .filter(file -> !file.matches(".*(\\.meta\\.json|/transcript\\.json|\\.sql|/opencode-storage/.*)"))
                    .toList();
            Output output = repository.rekal(
                    Stream.concat(Stream.of("import", "--json"), files.stream()).toArray(String[]::new));

            assertThat(JsonText.parse(output.out()).get("files").items())
                    .hasSameSizeAs(files)
                    .allSatisfy(file -> {
                        assertThat(file.text("format") + file.text("error"))
                                .matches(agent + "|.* in " + agent + "'s format, but has no turns.*");
                        assertThat(file.number("damaged_records")).isZero();
                    });
        }
        Path storage = transcripts.resolve("opencode/git-ai/opencode-storage");
        Sandbox.filesIn(storage)
                .forEach(file -> Sandbox.write(
                        repository.home.resolve(".local/share/opencode/storage").resolve(storage.relativize(file)),
                        Sandbox.read(file).replace("/Users/test/project", repository.folder.toString())));

        assertThat(repository.checkpoint()).isEqualTo("rekal: 1 session(s) captured\n");
        assertThat(repository.rows("SELECT DISTINCT source FROM written_lines JOIN sessions s ON s.id = session_id"))
                .hasSize(8);
        assertThat(
                        repository.rows(
                                "SELECT DISTINCT source FROM token_usage JOIN sessions s ON s.id = session_id WHERE model IS NOT NULL"))
                .hasSize(8);
        assertThat(
                        repository.rows(
                                "SELECT left(content, 80) FROM turns WHERE (role = 'human' AND content LIKE '<%') OR content LIKE '%<<<<<<< SEARCH%'"))
                .isEmpty();
    }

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
