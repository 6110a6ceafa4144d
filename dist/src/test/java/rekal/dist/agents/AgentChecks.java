package rekal.dist.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestReporter;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.text.Tokens;
import rekal.dist.agents.ScriptedSessions.Result;
import rekal.testkit.Needs;
import rekal.testkit.Sandbox;

/**
 * Runs a real agent with the built program, against a scripted model and without a network. Only
 * {@code mvn verify -Pagents} runs it. Each agent's log and results stay in {@code dist/target/agents}.
 */
@Execution(ExecutionMode.SAME_THREAD)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("agents")
@Needs("npm")
abstract class AgentChecks {
    private static final Path BUILD = Path.of(System.getProperty("rekal.root"), "dist", "target");
    /** Without its brackets, which Gemini CLI escapes. */
    private static final String TAG = "rekal-record";

    private final RealAgent agent;
    private final Path installation;
    private final Path results;
    private boolean isolated;

    AgentChecks(RealAgent agent) {
        this.agent = agent;
        installation = BUILD.resolve("agents").resolve(agent.name());
        results = installation.resolve("results");
    }

    /** The scratch folder lies outside the checkout, since agents read settings from the folders above theirs. */
    @BeforeAll
    void runSessions(@TempDir Path scratch) throws IOException, InterruptedException {
        Path home = Files.createDirectories(scratch.resolve("home"));
        Optional<Isolation> isolation = Isolation.find(home);
        isolated = isolation.isPresent();
        if (!isolated) {
            return;
        }
        Files.createDirectories(results);
        for (Result result : Result.values()) {
            Files.deleteIfExists(result.in(results));
        }
        run(
                new ProcessBuilder(
                        "npm",
                        "install",
                        "--prefix",
                        installation.toString(),
                        "--ignore-scripts",
                        "--save-exact",
                        "--no-audit",
                        "--no-fund",
                        "--no-update-notifier",
                        agent.npmPackage()),
                "npm.log");
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Duser.home=" + home,
                "-cp",
                System.getProperty("java.class.path"),
                ScriptedSessions.class.getName(),
                agent.name(),
                installation.resolve("node_modules").toString(),
                BUILD.resolve("rekal/bin/rekal").toString(),
                scratch.toString(),
                results.toString());
        run(isolation.orElseThrow().builder(home, command), "sessions.log");
    }

    @BeforeEach
    void skipWithoutIsolation() {
        assumeTrue(isolated, "no network namespace can be made here");
    }

    @Test
    void whyGivesTheReasonForALineThatTheAgentCommitted() {
        assertThat(read(Result.WHY)).contains(ScriptedSessions.SUBJECT, ScriptedSessions.REASON);
    }

    @Test
    void aFailedCommandIsStoredAsFailed() {
        // The check ran three times: it failed once in each session, and passed in between.
        assertThat(rows(Result.CHECKS))
                .extracting(call -> call.text("outcome"))
                .containsExactly("error", "ok", "error");
        assertThat(rows(Result.CHECKS).getFirst().text("error")).contains(ScriptedSessions.ERROR);
    }

    @Test
    void theModelHearsTheFixWhenTheCommandFailsAgain() {
        assertThat(saidByRekalAfter(ScriptedSessions.FAIL_AGAIN))
                .anySatisfy(text -> assertThat(text).contains(ScriptedSessions.CAUSE));
    }

    @Test
    void theModelHearsALinesReasonWhenItEditsTheLine() {
        assertThat(saidByRekalAfter(ScriptedSessions.EDIT_EXPLAINED_LINE))
                .anySatisfy(text -> assertThat(text).contains(ScriptedSessions.REASON));
    }

    @Test
    void theFirstRequestOffersRekalsTools() {
        assertThat(agent.offeredTools(requests(Result.FIRST_REQUESTS).getFirst()))
                .as("in the first session")
                .contains(agent.rekalTool());
        assertThat(agent.offeredTools(requests(Result.SECOND_REQUESTS).getFirst()))
                .as("in the second session")
                .contains(agent.rekalTool());
    }

    @Test
    void rekalsWordsAreNotStoredAsThePersons() {
        assertThat(read(Result.SECOND_REQUESTS).contains(TAG)).as("rekal spoke").isTrue();
        assertThat(rows(Result.HUMAN_TURNS))
                .extracting(turn -> turn.text("content"))
                .containsExactly(ScriptedSessions.FIRST_PROMPT, ScriptedSessions.SECOND_PROMPT);
    }

    @Test
    void aNoteArrivesAfterACommitWithNoCommandTyped() {
        assertThat(read(Result.NOTES)).contains(ScriptedSessions.NOTE, agent.name());
    }

    @Test
    void theWritersOneRequestOffersNoToolAndAttachesNothing(TestReporter reporter) {
        assertThat(requests(Result.NOTE_REQUESTS)).hasSize(1);
        Json request = requests(Result.NOTE_REQUESTS).getFirst();
        assertThat(agent.offeredTools(request)).isEmpty();
        assertThat(request.toString()).doesNotContain(ScriptedSessions.UNSENT, "hooksConfig");

        long length =
                StandIn.textsIn(request).stream().mapToLong(String::length).sum();
        long added =
                Tokens.of(length - StandIn.notePromptIn(request).orElseThrow().length());
        reporter.publishEntry("tokens added to a prompt", String.valueOf(added));
        assertThat(added).as("tokens added to a prompt").isLessThan(1000);
    }

    @Test
    void theWriterStartsNoHookAndNoServer() {
        assertThat(read(Result.STARTED))
                .as("they do run in the user's sessions")
                .contains("hook ", "server ")
                .doesNotContain("rekal-writer-");
    }

    @Test
    void theWritersSessionIsNeitherLeftNorCaptured() {
        assertThat(read(Result.PROMPTS_LEFT)).isEmpty();
        assertThat(rows(Result.SESSIONS)).hasSize(3);
    }

    /** Rekal's texts that are new in the request after a step, so that words from the session's start do not count. */
    private List<String> saidByRekalAfter(Step step) {
        List<Json> requests = requests(Result.SECOND_REQUESTS);
        assertThat(requests.size()).as("requests in the second session").isEqualTo(ScriptedSessions.SECOND.size());
        int index = ScriptedSessions.SECOND.indexOf(step);
        List<String> texts = StandIn.textsIn(requests.get(index + 1));
        texts.removeAll(StandIn.textsIn(requests.get(index)));
        return texts.stream().filter(text -> text.contains(TAG)).toList();
    }

    private List<Json> requests(Result result) {
        return JsonText.parse(read(result)).items();
    }

    private List<Json> rows(Result result) {
        return read(result).lines().map(JsonText::parse).toList();
    }

    private String read(Result result) {
        return Sandbox.read(result.in(results));
    }

    private void run(ProcessBuilder builder, String logName) throws IOException, InterruptedException {
        Path log = results.resolve(logName);
        Process process =
                builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        try {
            boolean succeeded = process.waitFor(10, TimeUnit.MINUTES) && process.exitValue() == 0;
            assertThat(succeeded)
                    .withFailMessage(() -> "failed or took too long; " + log + " says:\n" + Sandbox.read(log))
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
    }
}
