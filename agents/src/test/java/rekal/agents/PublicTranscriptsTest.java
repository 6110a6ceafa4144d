package rekal.agents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.agents.imports.ImportFormats;
import rekal.capture.reader.ImportFile;
import rekal.capture.session.Event;
import rekal.capture.session.Role;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** Reads other projects' real transcripts, where they lie next to the checkout. */
class PublicTranscriptsTest extends ReaderTestCase {
    private static final Pattern INJECTED = Pattern.compile(
            "^(<|\\[Request|Caveat:|# AGENTS|Warmup$|This session is being|Implement the following plan|Base directory|/\\S+$)"
                    + "|<system-reminder>|<ide_");

    private Path transcripts;

    @BeforeEach
    void findTranscripts() {
        transcripts = Sandbox.shared().resolve("transcripts");
        assumeTrue(Files.isDirectory(transcripts), "no public transcripts at " + transcripts);
    }

    /** What is left out describes a session, or is one part of OpenCode's storage, which is read whole below. */
    @ParameterizedTest
    @ValueSource(strings = {"gemini-cli", "copilot-cli", "cursor", "opencode", "kiro", "aider", "codex", "claude-code"})
    void everyFileImportsAsItsAgents(String agent) throws IOException {
        List<Event> events = new ArrayList<>();
        for (Path file : Sandbox.filesIn(transcripts.resolve(agent))) {
            if (Files.size(file) > 0
                    && !file.toString().matches(".*(\\.meta\\.json|/transcript\\.json|\\.sql|/opencode-storage/.*)")) {
                ImportFile input = ImportFile.of(file, "/", UTF_8);
                assertThat(ImportFormats.read(input, Agents.ALL, events::add))
                        .as("%s", file)
                        .isEqualTo(agent);
                assertThat(input.losses().damaged()).as("%s", file).isZero();
                assertThat(input.losses().warnings())
                        .as("%s", file)
                        .noneMatch(warning -> warning.contains("of the type"));
            }
        }

        Events imported = new Events(events, events, List.of(), fixtures.folder);
        assertThat(imported.written()).isNotEmpty();
        assertThat(imported.ofType(Event.Usage.class)).anyMatch(usage -> usage.model() != null);
        assertThat(imported.turns()).noneMatch(turn -> turn.startsWith("human|<") || turn.contains("<<<<<<< SEARCH"));
    }

    @Test
    void openCodesStorageIsOneSession() {
        Path storage = transcripts.resolve("opencode/git-ai/opencode-storage");
        for (Path file : Sandbox.filesIn(storage)) {
            Sandbox.write(
                    fixtures.home.resolve(".local/share/opencode/storage").resolve(storage.relativize(file)),
                    Sandbox.read(file).replace("/Users/test/project", fixtures.folder.toString()));
        }

        Events events = read();

        assertThat(events.sessions()).hasSize(1);
        assertThat(events.problems()).isEmpty();
    }

    @Test
    void everyFileIsReadWithoutAWarningAndNoInjectedTextIsAHumans() throws IOException {
        int staged = 0;
        for (String agent : List.of("claude-code", "codex")) {
            for (Path file : Sandbox.filesIn(transcripts.resolve(agent))) {
                String name = file.getFileName().toString().replace("transcript", "session-" + staged++);
                Path folder = agent.equals("codex")
                        ? fixtures.home.resolve(".codex/sessions")
                        : ClaudeTranscript.projectFolder(fixtures.home, fixtures.folder);
                Sandbox.write(
                        folder.resolve(name),
                        Files.readString(file)
                                .replaceAll("\"cwd\": ?\"[^\"]*\"", "\"cwd\":\"" + fixtures.folder + "\"")
                                .replaceAll("<cwd>[^<]*", "<cwd>" + fixtures.folder));
            }
        }

        Events events = read();

        assertThat(events.problems()).isEmpty();
        assertThat(events.sessions()).hasSizeBetween(100, 999);
        assertThat(events.turnEvents())
                .noneMatch(turn -> turn.role() == Role.HUMAN
                        && INJECTED.matcher(turn.text()).find());
        for (String agent : List.of("claude-code", "codex")) {
            assertThat(events.turnEvents().stream()
                            .filter(turn -> turn.session().source().equals(agent))
                            .map(Event.Turn::role)
                            .distinct())
                    .hasSizeGreaterThanOrEqualTo(3);
        }
        assertThat(events.undone()).isNotEmpty();
        assertThat(read().keys()).isEqualTo(events.keys());
    }
}
