package rekal.dist.agents;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.dist.agents.Story.Capture;
import rekal.testkit.SupportTable;
import rekal.testkit.transcripts.Feature;

/** Judges what rekal stored of the {@link Story}. */
abstract class StoryChecks extends WithRealAgent<RealAgent> {
    StoryChecks(RealAgent agent) {
        super(agent, Story.class, "story-results");
    }

    @Test
    void theManualCallsProvenExactlyWhatIsDrivenHere() {
        Map<String, String> row = SupportTable.read().getOrDefault(agent.name(), Map.of());

        assertThat(row.keySet().stream().filter(column -> SupportTable.AGENT.equals(row.get(column))))
                .containsExactlyInAnyOrderElementsOf(
                        agent.features().stream().map(Feature::column).toList());
    }

    @ParameterizedTest(name = "{0}, captured {1}")
    @MethodSource("drivenFeatures")
    void isStored(Feature feature, Capture capture) {
        List<Json> turns = rows(capture, Story.TURNS);
        switch (feature) {
            case PROMPT -> checkPrompts(turns);
            case INJECTED_BLOCK -> checkInjectedBlock(turns);
            case EDIT -> checkEdit(capture);
            case FAILED_COMMAND -> checkFailedCommand(capture);
            case QUESTION -> checkQuestion(turns);
            case REWIND -> checkRewind(turns, capture);
            case FORK -> checkFork(turns);
            case COMPACTION -> checkCompaction(turns);
            case SUBAGENT -> checkSubagent(turns);
        }
    }

    Stream<Arguments> drivenFeatures() {
        return agent.features().stream()
                .flatMap(feature -> Stream.of(Capture.values()).map(capture -> Arguments.of(feature, capture)));
    }

    @ParameterizedTest
    @EnumSource
    void everyReplyIsStoredOnce(Capture capture) {
        List<Json> turns = rows(capture, Story.TURNS);

        assertThat(keptExchanges().stream().flatMap(exchange -> exchange.steps().stream()))
                .allSatisfy(step ->
                        assertThat(only(turns, step.words()).text("role")).isEqualTo("assistant"));
        assertThat(turns).extracting(turn -> turn.text("content")).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @EnumSource
    void everyTokenIsCountedOnce(Capture capture) {
        // A deleted reply's tokens go with it, unless they were captured before.
        boolean deleted =
                agent.deletesRewoundTurns() && (capture == Capture.ONLY_AT_THE_END || agent.countsTokensAtTheEnd());
        String takenBack = Story.TAKEN_BACK.lastWords();
        List<Json> replies = JsonText.parse(read(Story.TOKENS_SERVED)).items().stream()
                .filter(reply -> !(deleted && reply.text("words").equals(takenBack)))
                .toList();

        for (String kind : List.of("input", "output")) {
            assertThat(rows(capture, Story.TOKENS).getFirst().number(kind))
                    .as("%s tokens", kind)
                    .isEqualTo(replies.stream()
                            .mapToLong(reply -> reply.number(kind))
                            .sum());
        }
    }

    @ParameterizedTest
    @EnumSource
    void statusReportsNoDriftNorAnyOtherProblem(Capture capture) {
        Json problems = JsonText.parse(read(capture.fileOf(Story.STATUS))).get("problems");

        assertThat(problems.toString()).isEqualTo("[]");
    }

    private void checkPrompts(List<Json> turns) {
        List<String> typed =
                new ArrayList<>(keptExchanges().stream().map(Exchange::prompt).toList());
        if (agent.features().contains(Feature.QUESTION)) {
            typed.add(Step.Ask.ANSWER);
        }
        assertThat(turns)
                .filteredOn(turn -> turn.text("role").equals("human")
                        && !turn.get("abandoned").isTrue())
                .extracting(turn -> turn.text("content"))
                .containsExactlyInAnyOrderElementsOf(typed);
    }

    private void checkInjectedBlock(List<Json> turns) {
        assertThat(read(Story.FILES_WITH_INSTRUCTION))
                .as("transcripts that have the block")
                .isNotBlank();
        assertThat(turns).isNotEmpty().noneMatch(turn -> turn.text("content").contains(Story.INSTRUCTION));
    }

    private void checkEdit(Capture capture) {
        assertThat(rows(capture, Story.CALLS))
                .filteredOn(call -> call.get("is_edit").isTrue())
                .extracting(call -> call.text("path") + " " + call.text("outcome"))
                .containsExactly(Story.EDITING.file() + " ok");
        assertThat(read(capture.fileOf(Story.WHY)).replaceAll("\\s+", " ")).contains(Story.EDITING.words());
    }

    private void checkFailedCommand(Capture capture) {
        assertThat(rows(capture, Story.CALLS))
                .filteredOn(call -> call.text("outcome").equals("error"))
                .singleElement()
                .satisfies(call -> {
                    assertThat(call.text("cmd_prefix")).isEqualTo(Story.FAILING.command());
                    assertThat(call.text("error")).contains(Story.ERROR);
                });
    }

    private static void checkQuestion(List<Json> turns) {
        Json question = only(turns, Story.ASKING.question());
        Json answer = turns.get(turns.indexOf(question) + 1);

        assertThat(question.text("role")).isEqualTo("assistant");
        assertThat(question.text("content")).contains(Step.Ask.OTHER_CHOICE);
        assertThat(answer.text("role")).isEqualTo("human");
        assertThat(answer.text("content")).isEqualTo(Step.Ask.ANSWER);
    }

    private void checkRewind(List<Json> turns, Capture capture) {
        assertThat(read(Story.requestFor(Story.INSTEAD)))
                .as("what the model is told after the rewind")
                .contains(Story.WORK.prompt())
                .doesNotContain(Story.TAKEN_BACK.prompt());
        List<String> takenBack = List.of(Story.TAKEN_BACK.prompt(), Story.TAKEN_BACK.lastWords());
        // Some agents delete what is taken back, so a later capture cannot find it.
        boolean deleted = capture == Capture.ONLY_AT_THE_END && agent.deletesRewoundTurns();
        assertThat(turns)
                .filteredOn(turn -> turn.get("abandoned").isTrue())
                .extracting(turn -> turn.text("content"))
                .isEqualTo(deleted ? List.of() : takenBack);
    }

    private void checkFork(List<Json> turns) {
        assertThat(read(Story.requestFor(Story.IN_FORK)))
                .as("what the model is told in the fork")
                .contains(Story.WORK.prompt());
        String fork = only(turns, Story.IN_FORK.prompt()).text("session_id");

        assertThat(only(turns, Story.WORK.prompt()).text("session_id")).isNotEqualTo(fork);
        assertThat(turns)
                .filteredOn(turn -> turn.text("session_id").equals(fork))
                .extracting(turn -> turn.text("content"))
                .startsWith(Story.IN_FORK.prompt());
    }

    private void checkCompaction(List<Json> turns) {
        assertThat(read(Story.requestFor(Story.AFTER_SUMMARY)))
                .as("what the model is told after compaction")
                .contains(Story.SUMMARY);
        Json summary = only(turns, Story.SUMMARY);

        assertThat(summary.text("role")).isEqualTo("summary");
        assertThat(turns.get(turns.indexOf(summary) + 1).text("content")).isEqualTo(Story.AFTER_SUMMARY.prompt());
    }

    private static void checkSubagent(List<Json> turns) {
        String parent = only(turns, Story.DELEGATION.prompt()).text("session_id");
        List<Json> children = turns.stream()
                .filter(turn -> turn.text("parent_session_id").equals(parent))
                .toList();

        assertThat(only(children, Story.DELEGATING.report()).text("role")).isEqualTo("assistant");
        assertThat(children).noneMatch(turn -> turn.text("role").equals("human"));
    }

    /** The exchanges that the agent was driven through, but for the one that was taken back. */
    private List<Exchange> keptExchanges() {
        Map<Feature, Exchange> exchanges = Map.of(
                Feature.PROMPT, Story.WORK,
                Feature.QUESTION, Story.QUESTION,
                Feature.SUBAGENT, Story.DELEGATION,
                Feature.REWIND, Story.INSTEAD,
                Feature.FORK, Story.IN_FORK,
                Feature.COMPACTION, Story.AFTER_SUMMARY);
        return agent.features().stream()
                .filter(exchanges::containsKey)
                .map(exchanges::get)
                .toList();
    }

    private static Json only(List<Json> turns, String words) {
        List<Json> found = turns.stream()
                .filter(turn -> turn.text("content").contains(words))
                .toList();
        assertThat(found).as("turns with: %s", words).hasSize(1);
        return found.getFirst();
    }

    private List<Json> rows(Capture capture, String result) {
        return read(capture.fileOf(result)).lines().map(JsonText::parse).toList();
    }
}
