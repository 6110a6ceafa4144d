package rekal.dist.agents;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestReporter;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.text.Tokens;
import rekal.dist.agents.ScriptedSessions.Result;

/** Judges what {@link ScriptedSessions} left. */
abstract class AgentChecks extends WithRealAgent {
    AgentChecks(RealAgent agent) {
        super(agent, ScriptedSessions.class, "results");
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
        return read(result.fileName());
    }
}
