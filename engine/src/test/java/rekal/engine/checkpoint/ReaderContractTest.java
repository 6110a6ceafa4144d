package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.agents.Agent;
import rekal.agents.Agents;
import rekal.agents.parrot.Parrot;
import rekal.capture.session.Hashes;
import rekal.capture.store.SafeFiles;
import rekal.engine.Scenario;
import rekal.engine.StatusCheck;
import rekal.engine.integrity.Unwanted;
import rekal.testkit.Sandbox;
import rekal.testkit.SupportTable;
import rekal.testkit.transcripts.CopilotChatFiles;
import rekal.testkit.transcripts.Feature;
import rekal.testkit.transcripts.Fixtures;
import rekal.testkit.transcripts.Recorder;
import rekal.testkit.transcripts.Recorders;

/** Every agent plays the same {@link Story}, and the ledger must hold the same of each. The manual says which steps it played. */
class ReaderContractTest extends Scenario {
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

    static List<String> agentsThatSumUp() {
        return agentsThatPlay(Feature.COMPACTION);
    }

    /** Those that fork, or that rewind into a new session. */
    static List<String> agentsThatCopy() {
        return Stream.concat(agentsThatPlay(Feature.FORK).stream(), Stream.of("kiro"))
                .toList();
    }

    private static List<String> agentsThatPlay(Feature step) {
        return SupportTable.read().entrySet().stream()
                .filter(row -> !SupportTable.UNSUPPORTED.equals(row.getValue().get(step.column())))
                .map(Map.Entry::getKey)
                .toList();
    }

    private Recorder recorderOf(String agent) {
        return Recorders.ALL.get(agent).apply(new Fixtures(repository), START);
    }

    private String onlySession() {
        return repository.texts("SELECT id FROM sessions").getFirst();
    }

    @Test
    void everyAgentHasARecorderAndARowInTheManual() {
        assertThat(Recorders.ALL).containsOnlyKeys(agents());
        assertThat(SupportTable.read()).containsOnlyKeys(agents());
    }

    @ParameterizedTest
    @MethodSource("agents")
    void theStoryIsStoredAlikeAndTheManualNamesItsSteps(String agent) {
        assertThat(Recorders.ALL).containsKey(agent);
        Recorder recorder = Recorders.ALL.get(agent).apply(new Fixtures(repository), START);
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
            softly.assertThat(Stream.of(Feature.values())
                            .filter(step -> !SupportTable.UNSUPPORTED.equals(cells.get(step.column())))
                            .toList())
                    .as("the steps that the manual calls supported, where the recorder lacks %s", recorder.lacks())
                    .containsExactlyInAnyOrderElementsOf(story.played());
        });
    }

    /** It retells them, so it must not be shared either. */
    @ParameterizedTest
    @MethodSource("agentsThatSumUp")
    void aSummaryIsTakenBackWithTheTurnsThatItSumsUp(String agent) {
        Recorder recorder = Recorders.ALL.get(agent).apply(new Fixtures(repository), START);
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

        assertThat(repository.texts("SELECT role FROM turns WHERE abandoned"))
                .containsExactlyInAnyOrder("human", "assistant", "summary", "assistant");
    }

    @ParameterizedTest
    @MethodSource("agentsThatCopy")
    void aCopyOfOneExchangeDoesNotDoubleIt(String agent) {
        Recorder recorder = recorderOf(agent);
        exchange(recorder, 1, "Start.", "Started.");
        goOnInACopy(recorder, () -> {});

        assertThat(repository.capturedTurns())
                .containsOnlyOnce("human|Start.", "assistant|Started.", "human|Go on.", "assistant|Gone on.");
    }

    @ParameterizedTest
    @MethodSource("agentsThatCopy")
    void aCopyBringsBackNothingThatWasForgotten(String agent) {
        Recorder recorder = recorderOf(agent);
        exchange(recorder, 1, "Ask the walrus.", "The walrus agrees.");
        recorder.waitUntil(START.plusSeconds(10));
        recorder.prompt("Feed the walrus.");
        recorder.edit(repository.folder.resolve("walrus.py"), "hungry = True", "hungry = False");
        recorder.answer("The walrus is fed.");
        goOnInACopy(recorder, () -> {
            repository.checkpoint();
            forget(repository, new Unwanted.Session(onlySession(), null));
        });

        assertThat(repository.capturedTurns()).contains("human|Go on.", "assistant|Gone on.");
        assertThat(repository.everythingStored()).doesNotContain("walrus");
    }

    private static void exchange(Recorder recorder, int second, String prompt, String answer) {
        recorder.waitUntil(START.plusSeconds(second));
        recorder.prompt(prompt);
        recorder.answer(answer);
    }

    /** An agent that has no fork copies by taking back one more exchange. */
    private static void goOnInACopy(Recorder recorder, Runnable beforeCopying) {
        boolean rewinds = recorder.lacks().containsKey(Feature.FORK);
        if (rewinds) {
            exchange(recorder, 20, "Try it.", "Tried.");
        }
        beforeCopying.run();
        recorder.waitUntil(START.plusSeconds(30));
        if (rewinds) {
            recorder.rewind();
        } else {
            recorder.fork();
        }
        exchange(recorder, 40, "Go on.", "Gone on.");
    }

    /** The earlier reader missed the summary. It retells the first turn, which is not beside it. */
    @ParameterizedTest
    @CsvSource({"cline,true", "copilot-chat,true", "copilot-chat,false", "pi,true", "pi,false"})
    void aMissedSummaryDoesNotBringBackWhatWasForgotten(String agent, boolean inTheMiddle) {
        Recorder recorder = recorderOf(agent);
        exchange(recorder, 1, "Ask the walrus.", "Asked.");
        exchange(recorder, 10, "Cap it.", "Capped.");
        recorder.compact("The walrus was asked.");
        if (inTheMiddle) {
            exchange(recorder, 20, "Log it.", "Logged.");
        }
        Runnable restore = captureWithout("The walrus was asked.|Context summary:|compaction_summary");
        forget(repository, new Unwanted.Session(onlySession(), 0));
        restore.run();
        readAgain();

        assertThat(repository.everythingStored()).contains("Capped.").doesNotContain("walrus");
    }

    /** Captures with what a pattern matches cut from the agents' files, and returns what puts it back. */
    private Runnable captureWithout(String pattern) {
        Map<Path, String> whole = Sandbox.filesIn(repository.home).stream()
                .filter(file -> file.toString().matches(".*\\.jsonl?"))
                .collect(Collectors.toMap(file -> file, Sandbox::read));
        whole.forEach((file, text) -> Sandbox.write(file, text.replaceAll(pattern, "")));
        repository.checkpoint();
        return () -> whole.forEach(Sandbox::write);
    }

    private void readAgain() {
        repository.tamper("UPDATE checkpoint_state SET cursor = replace(cursor, '\"readers\"', '\"x\"')");
        SafeFiles.delete(repository.store().resolve("seen"));
        repository.checkpoint();
    }

    /** The editor gives the copied prompts new times, so only the answers show that they are copies. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aForkedChatKeepsItsCopiesOnlyIfItsOriginalIsGone(boolean isGone) throws IOException {
        Recorder recorder = Recorders.ALL.get("copilot-chat").apply(new Fixtures(repository), START);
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
        softly.assertThat(
                        repository.texts(
                                "SELECT content FROM sessions s JOIN turns t ON t.session_id = s.parent_session_id WHERE turn_index = 0"))
                .as("the first prompt of each subagent's parent")
                .isEqualTo(story.ifPlayed(Feature.SUBAGENT, Story.FIRST_PROMPT));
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
                .containsExactlyInAnyOrderElementsOf(Story.NEW_LINES
                        .lines()
                        .map(line -> String.valueOf(Hashes.line(line)))
                        .toList());
        softly.assertThat(repository.texts("""
                        SELECT cmd_prefix, outcome, if(contains(error, '%s'), '%<s', error) FROM tool_calls
                        WHERE outcome IS DISTINCT FROM 'ok'""".formatted(Story.FAILURE)))
                .as("calls that did not succeed")
                .isEqualTo(story.ifPlayed(Feature.FAILED_COMMAND, Story.COMMAND + "|error|" + Story.FAILURE));
    }
}
