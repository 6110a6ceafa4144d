package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.NoteReplies;
import rekal.testkit.Timeline;

class ShowCommandTest extends InRepository {
    private ClaudeTranscript session;

    @BeforeEach
    void capture() {
        session = repository.claude();
        IntStream.range(0, 25)
                .forEach(
                        i -> session.human("ask " + i).assistant(i == 0 ? "long ".repeat(500) + "END" : "answer " + i));
        repository.commit("a.txt");
    }

    private List<Long> shown(String options) {
        return repository
                .json(("show " + session.id.substring(0, 8) + " " + options).split(" "))
                .get("turns")
                .items()
                .stream()
                .map(turn -> turn.number("index"))
                .toList();
    }

    @Test
    void showPagesFiltersAndCentres() {
        assertThat(shown("--turn 10")).containsExactly(8L, 9L, 10L, 11L, 12L);
        assertThat(shown("--turn 0 --context 1")).containsExactly(0L, 1L);
        assertThat(shown("--turn 10 --limit 1")).containsExactly(10L);
        assertThat(shown("--role assistant --offset 1 --limit 2")).containsExactly(3L, 5L);
        assertThat(shown("--offset 99")).isEmpty();
        assertThat(repository.json("show", session.id, "--limit", "1").toString())
                .contains(
                        "\"total_turns\":50,\"has_more\":true,\"turns\":[{\"index\":0,\"role\":\"human\",\"content\":\"ask 0\"");
        assertThat(repository.rekal("show", session.id).out())
                .contains("10 more turns", "--offset 40")
                .doesNotContain("END");
        assertThat(repository.rekal("show", session.id, "--full").out()).contains("END", "answer 24");
        assertThat(repository.rekal("show", session.id, "--turn", "50").err()).contains("Its last is 49");
    }

    @Test
    void whatNotesCiteOfAnExpiredTurnIsAFieldThatOnlyTextLabels() {
        String said = "It retries twelve times, because that spans a day.";
        Timeline timeline = new Timeline(repository);
        ClaudeTranscript noted =
                timeline.next(timeline.agentWrites("Retry.java", Timeline.RETRY)).assistant(said);
        timeline.commit("Retry");
        Path prompts = directory.resolve("prompts");
        repository.rekal("notes", "--prompts", prompts.toString(), "HEAD").succeeded();
        NoteReplies.of(NoteReplies.note("decision", "Twelve retries span a day.", "spans a day"))
                .answerAll(prompts);
        repository.rekal("notes", "--replies", prompts.toString()).succeeded();
        repository.git("config", "rekal.keep", "1d");
        repository.rekal("forget", "--expired", "--yes").succeeded();

        for (String command : List.of("show", "export", "resume --brief")) {
            assertThat(repository.rekal((command + " " + noted.id).split(" ")).out())
                    .as(command)
                    .containsSubsequence("[EXPIRED] Notes cite this of it:", "- " + said);
        }
        assertThat(repository.json("show", noted.id).get("turns").items())
                .extracting(turn -> turn.text("content"), turn -> turn.get("cited").texts())
                .containsExactly(tuple("[EXPIRED]", List.of()), tuple("[EXPIRED]", List.of(said)));
    }

    @Test
    void shortIdsAreUniqueEvenForSessionsOfOneInstant() {
        for (int i = 0; i < 80; i++) {
            ClaudeTranscript twin = repository.claude();
            twin.time = Instant.parse("2026-01-01T00:00:00Z");
            twin.human("twin");
        }
        repository.checkpoint();
        List<String> ids = repository.rows("SELECT lower(left(id, 12)) FROM sessions");

        assertThat(ids).hasSize(81).doesNotHaveDuplicates();
        repository.rekal("show", ids.getLast()).succeeded();
        assertThat(repository.rekal("show", "01K").err()).contains("sessions. Give more of the id");
        assertThat(repository.rekal("show", "zzz").exitCode()).isEqualTo(1);
    }
}
