package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.testkit.transcripts.RewindingAgents;

/** In every agent, what was taken back is marked and stays on this machine, and nothing else is. */
class RewoundTurnsStayTest extends Team {
    private static final String RETELL_ALL =
            "UPDATE checkpoint_state SET cursor = replace(cursor, '\"readers\"', '\"x\"')";

    /** How a rewind meets the captures. */
    @ParameterizedTest
    @ValueSource(strings = {"after an exchange", "to the start", "missed by the last release"})
    void inEveryAgent(String rewind) {
        List<String> layouts = RewindingAgents.LAYOUTS.keySet().stream()
                .filter(layout -> !(rewind.equals("to the start") && layout.equals("cline session")))
                .toList();
        write(layouts, !rewind.equals("to the start"));
        pass(Duration.ofMinutes(layouts.size() + 1));
        commit("Add the classes");
        repository.checkpoint();
        if (rewind.startsWith("missed")) {
            List<String> turns = repository.rows("SELECT id, content FROM turns ORDER BY id");
            repository.tamper("DELETE FROM rewinds; " + RETELL_ALL);
            repository.checkpoint();
            assertThat(repository.rows("SELECT id, content FROM turns ORDER BY id"))
                    .isEqualTo(turns);
        }

        List<String> undone = new ArrayList<>();
        layouts.forEach(layout -> undone.addAll(List.of("A kingfisher in " + layout, "No kingfisher in " + layout)));
        assertThat(repository.rows("SELECT content FROM turns WHERE abandoned"))
                .containsExactlyInAnyOrderElementsOf(undone);
        repository.git("push", "--quiet", "--no-verify");
        push();
        assertThat(everyPack())
                .doesNotContain("kingfisher")
                .contains(layouts.stream()
                        .map(layout -> "Write the class of " + layout)
                        .toList());
    }

    /** Each conversation starts inside the one before, so that one capture falls before all the rewinds. */
    private void write(List<String> layouts, boolean keepsOne) {
        if (layouts.isEmpty()) {
            repository.checkpoint();
            return;
        }
        String layout = layouts.getFirst();
        String name = layout.replaceAll("\\W", "_");
        RewindingAgents story = new RewindingAgents(repository, now.plus(Duration.ofMinutes(layouts.size())));
        if (keepsOne) {
            story.keeping("Look around in " + layout, "All is well in " + layout);
        }
        story.takingBack(
                        "A kingfisher in " + layout,
                        "No kingfisher in " + layout,
                        () -> write(layouts.subList(1, layouts.size()), keepsOne))
                .thenWriting(
                        "Write the class of " + layout,
                        "It is written for " + layout,
                        name + ".java",
                        "final class " + name + "WithALongEnoughName {\n  int " + name + "CountOfEverything = 1;\n}\n")
                .as(layout);
    }
}
