package rekal.agents;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import rekal.capture.session.Coverage;
import rekal.capture.session.Event;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.Fixtures;
import rekal.testkit.transcripts.GrowingTranscript;
import rekal.testkit.transcripts.RewindingAgents;

/** What holds for every reader, shown on the same conversation in each layout. */
class AgentsTest extends ReaderTestCase {
    private static final List<String> TYPED = List.of(
            "<bug_report>\nThe delay grows for ever.\n</bug_report>",
            "<project_context>\nA billing service.\n</project_context>\nAdd a cache.",
            "Add a cache.\n<extra-instructions>Keep it small.</extra-instructions>",
            "<user_request>Add a queue.</user_request>",
            "# Background\nClients give up.\n\n## My request:\nCap the delay.",
            "# AGENTS.md instructions are ignored, why?",
            "Why does <system-reminder>this</system-reminder> show up?",
            "<scratchpad>My notes.</scratchpad>\nTidy them.",
            "<rules>\nNo new libraries.\n</rules>\nAdd a log.");

    private static final Fixtures UNWRITTEN = new Fixtures(Path.of("home"), Path.of("repo"));

    static Set<String> layouts() {
        return UNWRITTEN.layouts().keySet();
    }

    static Set<String> growingLayouts() {
        return UNWRITTEN.growingLayouts().keySet();
    }

    static Set<String> rewindingLayouts() {
        return RewindingAgents.LAYOUTS.keySet();
    }

    /** Aider's history cannot hold the headings and blank lines of {@link #TYPED}. */
    static Stream<String> layoutsWithMarkup() {
        return rewindingLayouts().stream().filter(layout -> !layout.equals("aider"));
    }

    private static String sourceOf(String layout) {
        return layout.split(" ")[0];
    }

    private Path write(String layout) {
        return fixtures.layouts().get(layout).get();
    }

    private RewindingAgents story() {
        return new RewindingAgents(fixtures, Instant.parse("2026-02-01T10:00:00Z"));
    }

    @Test
    void everyAgentHasSamples() {
        List<String> sources = Agents.ALL.stream().map(Agent::source).toList();

        assertThat(layouts()).map(AgentsTest::sourceOf).hasSameElementsAs(sources);
        assertThat(rewindingLayouts()).map(AgentsTest::sourceOf).hasSameElementsAs(sources);
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void aConversationIsReadWithItsEditAndTheFilesAreLeftAlone(String layout) throws IOException {
        Path file = write(layout);
        byte[] before = Files.readAllBytes(file);
        List<Path> files = Sandbox.filesIn(fixtures.home);

        Events events = read();

        assertThat(events.turns()).isEqualTo(Fixtures.TURNS);
        assertThat(events.written()).containsExactly("a.txt|" + Fixtures.lineOf(file));
        assertThat(events.sessions()).map(SessionRef::source).containsExactly(sourceOf(layout));
        assertThat(events.launches()).containsExactly(fixtures.folder.toString());
        assertThat(events.all().toString()).doesNotContain("swordfish");
        assertThat(events.problems()).isEmpty();
        assertThat(read().keys()).isEqualTo(events.keys());
        assertThat(file).hasBinaryContent(before);
        assertThat(Sandbox.filesIn(fixtures.home)).isEqualTo(files);
    }

    @ParameterizedTest
    @MethodSource("growingLayouts")
    void aFailureIsReadAndGrowingOrImportingRepeatsNothing(String layout) throws IOException {
        GrowingTranscript transcript = fixtures.growingLayouts().get(layout).get();
        Events first = read();
        assertThat(first.errors())
                .singleElement()
                .asString()
                .startsWith(Fixtures.COMMAND)
                .contains(Fixtures.FAILURE);

        transcript.grow().run();
        Events grown = read();
        assertThat(grown.turns())
                .containsExactly(Fixtures.TURNS.get(0), Fixtures.TURNS.get(1), "human|" + Fixtures.FOLLOW_UP);
        assertThat(grown.calls()).isEqualTo(first.calls());

        Events imported = importFile(transcript.file()).onlyLatest();
        assertThat(imported.keys()).isEqualTo(grown.keys());
        assertThat(imported.errors()).isEqualTo(first.errors());
    }

    @ParameterizedTest
    @CsvSource({
        "antigravity steps, m|0|0|0",
        "cline session, m|10|7|20",
        "cline task, m|10|7|20",
        "copilot-chat object, m|10|7|0",
        "copilot-chat operations, m|10|7|0",
        "droid log, m|10|7|20",
        "kilo database, m|10|7|20",
        "pi log, m|10|7|20"
    })
    void inputTokensExcludeCachedOnes(String layout, String tokens) {
        write(layout);

        assertThat(read().tokens()).containsExactly(tokens);
    }

    @ParameterizedTest
    @CsvSource({
        "antigravity steps, agy --conversation agy-1",
        "cline session, cline --id 17_a",
        "droid log, droid --resume droid-1",
        "kilo database, kilo --session ses_1",
        "opencode database, opencode --session ses_1",
        "pi log, pi --session pi-1"
    })
    void anAgentHasItsOwnCommandToResume(String layout, String command) {
        Path file = write(layout);
        SessionRef session = read().sessions().getFirst();

        assertThat(Agents.named(session.source()).orElseThrow().resumeCommand(file, session.nativeId()))
                .contains(command);
    }

    @ParameterizedTest
    @MethodSource("rewindingLayouts")
    void anExchangeThatIsTakenBackLeavesTheLivePath(String layout) {
        story().keeping("Start", "Started")
                .takingBack("First try", "First answer", this::read)
                .thenWriting("Second try", "Second answer", "a.txt", "a line\n")
                .as(layout);

        Events events = read();

        assertThat(events.turns()).contains("human|First try", "human|Second try", "assistant|Second answer");
        if (events.undone().isEmpty()) {
            // The agent has rewritten its file, so the reader can only list what is left.
            assertThat(events.coverage()).anyMatch(Coverage::judgesMissing);
            assertThat(events.live()).containsExactly("Start", "Started", "Second try", "Second answer");
        } else {
            assertThat(events.undone()).containsExactly("First try", "First answer");
        }
    }

    /** Text is dropped only on an agent's own mark, or its own list of tags. */
    @ParameterizedTest
    @MethodSource("layoutsWithMarkup")
    void everyAgentKeepsThePersonsOwnTagsAndHeadings(String layout) {
        RewindingAgents story = story();
        TYPED.forEach(text -> story.keeping(text, "Noted."));
        story.takingBack("Stop.", "Stopped.", () -> {})
                .thenWriting("Write it.", "Written.", "a.txt", "a line\n")
                .as(layout);

        Events events = read();

        assertThat(events.sessions())
                .map(session -> events.of(session.nativeId()).turnEvents().stream()
                        .filter(turn -> turn.role() == Role.HUMAN)
                        .map(Event.Turn::text)
                        .filter(text -> !Set.of("Stop.", "Write it.").contains(text))
                        .toList())
                .containsOnly(TYPED);
        // The same rule finds leftovers in stored turns, and decides what 'forget --redact' takes out.
        Agent agent = Agents.named(sourceOf(layout)).orElseThrow();
        assertThat(TYPED).map(text -> agent.reread(Role.HUMAN, text)).isEqualTo(TYPED);
    }

    @Test
    void oneAgentsTagIsThePersonsInAnother() {
        String codexs = "<environment_context>x</environment_context>\nIs this right?";
        String claudes = "<ide_selection>x</ide_selection>\nIs that right?";
        fixtures.claude().human(codexs).human(claudes);
        fixtures.codex().meta().turn().message("user", codexs).message("user", claudes);

        assertThat(read().turns())
                .containsExactly("human|" + codexs, "human|Is that right?", "human|Is this right?", "human|" + claudes);
    }
}
