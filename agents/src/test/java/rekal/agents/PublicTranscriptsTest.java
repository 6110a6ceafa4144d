package rekal.agents;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.agents.Agent;
import rekal.agents.Agents;
import rekal.agents.imports.ImportFormats;
import rekal.capture.Environment;
import rekal.capture.Limit;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.NewRows;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.JsonLines;
import rekal.capture.reader.Position;
import rekal.capture.session.Event;
import rekal.capture.session.Hashes;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.CodexRollout;
import rekal.testkit.Jsons;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static rekal.testkit.Jsons.object;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static java.util.stream.Collectors.joining;
import java.util.function.Predicate;
import java.util.function.Function;
import rekal.capture.reader.Position;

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
                assertThat(ImportFormats.read(input, Agents.ALL, events::add)).as("%s", file).isEqualTo(agent);
                assertThat(input.losses().damaged()).as("%s", file).isZero();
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
                .noneMatch(turn -> turn.role() == Role.HUMAN && INJECTED.matcher(turn.text()).find());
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
