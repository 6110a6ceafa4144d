package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.agents.Agent;
import rekal.agents.Agents;
import rekal.agents.parrot.Parrot;
import rekal.capture.session.Hashes;
import rekal.engine.InEngineRepository;
import rekal.engine.StatusCheck;
import rekal.testkit.Sandbox;
import rekal.testkit.SupportTable;
import rekal.testkit.transcripts.CopilotChatFiles;
import rekal.testkit.transcripts.Fixtures;
import rekal.testkit.transcripts.Recorder;
import rekal.testkit.transcripts.Step;

/** Every agent plays the same {@link Story}, and the ledger must hold the same of each. The manual says which steps it played. */
class ReaderContractTest extends InEngineRepository {
    private static final Instant START = Instant.parse("2026-02-01T10:00:00.123Z");

    /** Each agent words its summary in its own way, so only the part that they share is compared. */
    private static final String CONVERSATIONS = """
            SELECT string_agg(
                concat(role, if(abandoned, ' (abandoned)', ''), ': ', if(role = 'summary' AND contains(content, '%s'), '%<s', content)),
                chr(10) ORDER BY turn_index)
            FROM sessions s LEFT JOIN turns t ON t.session_id = s.id WHERE %s GROUP BY s.id
            """;

    static List<String> agents() {
        return Agents.ALL.stream()
                .filter(agent -> !(agent instanceof Parrot))
                .map(Agent::source)
                .toList();
    }

    @Test
    void everyAgentHasARecorderAndARowInTheManual() {
        assertThat(Recorder.ALL).containsOnlyKeys(agents());
        assertThat(SupportTable.read()).containsOnlyKeys(agents());
    }

    @ParameterizedTest
    @MethodSource("agents")
    void theStoryIsStoredAlikeAndTheManualNamesItsSteps(String agent) {
        assertThat(Recorder.ALL).containsKey(agent);
        Recorder recorder = Recorder.ALL.get(agent).apply(new Fixtures(repository), START);
        Story story = new Story(recorder, repository.folder, START);

        story.play(() -> assertThat(repository.checkpoint().problems()).isEmpty());

        SoftAssertions.assertSoftly(softly -> {
            checkTurns(story, softly);
            checkCalls(story, softly);
            softly.assertThat(repository.texts("SELECT coalesce(sum(output_tokens), 0) FROM token_usage"))
                    .as("output tokens")
                    .containsExactly(String.valueOf(recorder.outputTokens()));
            softly.assertThat(repository.everythingStored()).doesNotContain(Story.INJECTED);
            softly.assertThat(repository.problems()).isEmpty();
            softly.assertThat(repository.<List<?>>withEngine(engine -> new StatusCheck(engine).shapes()))
                    .as("drift")
                    .isEmpty();
            Map<String, String> cells = SupportTable.read().getOrDefault(agent, Map.of());
            softly.assertThat(Stream.of(Step.values())
                            .filter(step -> !SupportTable.UNSUPPORTED.equals(cells.get(step.column())))
                            .toList())
                    .as("the steps that the manual calls supported, where the recorder lacks %s", recorder.lacks())
                    .containsExactlyInAnyOrderElementsOf(story.played());
        });
    }

    /** It retells them, so it must not be shared either. */
    @ParameterizedTest
    @ValueSource(strings = {"claude-code", "cline", "codex", "copilot-cli", "droid", "kiro", "opencode", "pi"})
    void aSummaryIsTakenBackWithTheTurnsThatItSumsUp(String agent) {
        Recorder recorder = Recorder.ALL.get(agent).apply(new Fixtures(repository), START);
        recorder.prompt("Start.");
        recorder.answer("Started.");
        recorder.waitUntil(START.plusSeconds(10));
        recorder.prompt("Add jitter.");
        recorder.answer("It has jitter.");
        recorder.compact("The delay has jitter.");
        recorder.answer("The jitter works.");
        repository.checkpoint();
        recorder.waitUntil(START.plusSeconds(20));
        recorder.rewind();
        recorder.prompt("Log it.");
        recorder.answer("Logged.");
        repository.checkpoint();

        assertThat(repository.texts("SELECT role FROM turns WHERE abandoned ORDER BY turn_index"))
                .containsExactly("human", "assistant", "summary", "assistant");
    }

    /** The editor gives the copied prompts new times, so only the answers show that they are copies. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aForkedChatKeepsItsCopiesOnlyIfItsOriginalIsGone(boolean isGone) throws IOException {
        Recorder recorder = Recorder.ALL.get("copilot-chat").apply(new Fixtures(repository), START);
        recorder.prompt("Start.");
        recorder.answer("Started.");
        Path original = Sandbox.filesIn(repository.home.resolve(CopilotChatFiles.WORKSPACE + "chatSessions"))
                .getFirst();
        recorder.fork();
        recorder.prompt("Go on.");
        recorder.answer("Gone on.");
        if (isGone) {
            Files.delete(original);
        }

        assertThat(repository.capturedTurns())
                .containsExactlyInAnyOrder("human|Start.", "assistant|Started.", "human|Go on.", "assistant|Gone on.");
        assertThat(repository.texts("SELECT id FROM sessions")).hasSize(isGone ? 1 : 2);
    }

    private void checkTurns(Story story, SoftAssertions softly) {
        softly.assertThat(conversations("parent_session_id IS NULL AND actor_type = 'human'"))
                .as("the person's sessions")
                .containsExactlyInAnyOrderElementsOf(story.sessions());
        softly.assertThat(conversations("parent_session_id IS NOT NULL OR actor_type <> 'human'"))
                .as("the subagents' sessions")
                .isEqualTo(story.subagents());
        softly.assertThat(repository.texts(
                        "SELECT content FROM sessions s JOIN turns t ON t.session_id = s.parent_session_id WHERE turn_index = 0"))
                .as("the first prompt of each subagent's parent")
                .isEqualTo(story.ifPlayed(Step.SUBAGENT, Story.FIRST_PROMPT));
    }

    private List<String> conversations(String condition) {
        return repository.texts(CONVERSATIONS.formatted(Story.SUMMARY, condition));
    }

    private void checkCalls(Story story, SoftAssertions softly) {
        softly.assertThat(repository.texts("SELECT path, outcome FROM tool_calls WHERE is_edit"))
                .as("edits")
                .containsExactlyInAnyOrder(Story.FILE + "|ok", Story.ABANDONED_FILE + "|ok");
        softly.assertThat(repository.texts("SELECT line_hash FROM written_lines WHERE path = '" + Story.FILE + "'"))
                .as("the edit's lines")
                .containsExactlyInAnyOrderElementsOf(Story.NEW_LINES.lines()
                        .map(line -> String.valueOf(Hashes.line(line)))
                        .toList());
        softly.assertThat(repository.texts("""
                        SELECT cmd_prefix, outcome, if(contains(error, '%s'), '%<s', error) FROM tool_calls
                        WHERE outcome IS DISTINCT FROM 'ok'""".formatted(Story.FAILURE)))
                .as("calls that did not succeed")
                .isEqualTo(story.ifPlayed(Step.FAILED_COMMAND, Story.COMMAND + "|error|" + Story.FAILURE));
    }
}
