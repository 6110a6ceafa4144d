package rekal.dist.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.dist.agents.GlobalSessions.Place;

/** Judges what {@link GlobalSessions} left. */
abstract class GlobalChecks extends WithRealAgent<HookedAgent> {
    GlobalChecks(HookedAgent agent) {
        super(agent, GlobalSessions.class, "global-results");
    }

    @ParameterizedTest
    @EnumSource(mode = EXCLUDE, names = "NOT_SET_UP")
    void theFirstRequestOffersOneServerAndTheSkill(Place place) {
        Json first = requests(place).getFirst();

        assertThat(agent.offeredTools(first)).containsOnlyOnce(agent.rekalTool());
        // An agent lists a skill by its description or by its file.
        assertThat(first.toString()).containsAnyOf("Recall why code is as it is, from the", "rekal/SKILL.md");
    }

    @ParameterizedTest
    @EnumSource(mode = EXCLUDE, names = "NOT_SET_UP")
    void theServerAnswersForThePlaceInWhichTheAgentRuns(Place place) {
        assertThat(saidByRekalAfter(GlobalSessions.ASK_WHY, place)).contains(place.reason);
    }

    @ParameterizedTest
    @EnumSource(mode = EXCLUDE, names = "NOT_SET_UP")
    void theModelHearsALinesReasonOnceWhenItEditsTheLine(Place place) {
        assertThat(saidByRekalAfter(place.editOfTheLine(), place)).containsOnlyOnce(place.reason);
    }

    @ParameterizedTest
    @EnumSource(mode = EXCLUDE, names = "BOTH_SETUPS")
    void nothingIsWrittenIntoTheRepository(Place place) {
        assertThat(read(place.fileOf(GlobalSessions.GIT_STATUS))).isEmpty();
    }

    @Test
    void whereRekalIsNotSetUpItOnlySaysHowToSetItUp() {
        assertThat(requests(Place.NOT_SET_UP).getLast().toString())
                .containsAnyOf("how_to_set_up", "rekal is not set up in this folder")
                .doesNotContain(TAG, "rekal_why", "rekal__why");
    }

    /** Rekal's texts that are new in the request after a step, on one line. */
    private String saidByRekalAfter(Step step, Place place) {
        List<Json> requests = requests(place);
        assertThat(requests.size())
                .as("requests in the second session")
                .isEqualTo(place.secondSession().size());
        int index = place.secondSession().indexOf(step);
        List<String> texts = StandIn.textsIn(requests.get(index + 1));
        texts.removeAll(StandIn.textsIn(requests.get(index)));
        texts.removeIf(text -> !text.contains(TAG));
        return String.join(" ", texts).replaceAll("(?:\\s|\\\\n)+", " ");
    }

    private List<Json> requests(Place place) {
        return JsonText.parse(read(place.fileOf(GlobalSessions.REQUESTS))).items();
    }
}
