package rekal.dist.agents;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.dist.agents.ScriptedSessions.Result;

/** Judges what {@link ScriptedSessions} left. */
abstract class AgentChecks extends WithRealAgent<HookedAgent> {
    AgentChecks(HookedAgent agent) {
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

    /** Rekal's texts that are new in the request after a step, so that words from the session's start do not count. */
    private List<String> saidByRekalAfter(Step step) {
        List<Json> requests = requests(Result.SECOND_REQUESTS);
        assertThat(requests.size()).as("requests in the second session").isEqualTo(ScriptedSessions.SECOND.size());
        int index = ScriptedSessions.SECOND.indexOf(step);
        List<String> texts = StandIn.textsIn(requests.get(index + 1));
        texts.removeAll(StandIn.textsIn(requests.get(index)));
        return texts.stream().filter(text -> text.contains(TAG)).toList();
    }

    final List<Json> requests(Result result) {
        return JsonText.parse(read(result)).items();
    }

    final List<Json> rows(Result result) {
        return read(result).lines().map(JsonText::parse).toList();
    }

    final String read(Result result) {
        return read(result.fileName());
    }
}
