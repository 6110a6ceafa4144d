package rekal.engine.share;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.engine.TeamScenario;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;
import rekal.testkit.transcripts.RewindingAgents;

/** Talk about other things, and turns that were rewound in any agent, stay on this machine. */
class GateTest extends TeamScenario {
    private static final String RETELL_ALL =
            "UPDATE checkpoint_state SET cursor = replace(cursor, '\"readers\"', '\"x\"')";

    @Test
    void talkLeavesOnlyIfItBearsOnTheSharedWork() {
        ClaudeTranscript session = repository.claude();
        next(session)
                .human("Draft a note to the personnel office about my sabbatical.")
                .assistant("Dear colleagues, I would like a sabbatical from September.");
        next(session).human("Which clinics treat migraine?").call("WebSearch", "query", "migraine clinics");
        next(session.subagent("a1")).human("Rank the migraine clinics").assistant("The nearest is best.");
        next(session)
                .human("Should a retry wait a fixed delay?")
                .assistant("No: a random delay up to a ceiling spreads the attempts.");
        writes(next(session).human("Yes, do that"), "Retry.java", Timeline.RETRY)
                .assistant("Done.");
        next(session).human("What do I owe in alimony this year?").shell("date", "Monday");
        Sandbox.write(repository.folder.resolve(".git/info/exclude"), "drafts/\n");
        writes(next(session).human("Put my resignation letter into a file"), "drafts/letter.md", "I resign.\n");
        next(session)
                .human("Is the payslip right about overtime?")
                .call("Read", "file_path", type("drafts/payslip.txt", "").toString());
        next(session)
                .human("Where are attempts counted?")
                .call("Read", "file_path", repository.folder.resolve("README").toString());
        next(session).human("This session is being continued. It spoke of a sabbatical.", "isCompactSummary", true);
        writes(next(session).human("Now cache the accounts"), "Cache.java", Timeline.CACHE);
        commit("Retry, and cache");
        repository.git("push", "--quiet");

        push(repository);

        for (String leaving :
                new String[] {everyPack(), markdown(repository, "HEAD").orElseThrow()}) {
            assertThat(leaving)
                    .contains(
                            "spreads the attempts",
                            "Yes, do that",
                            "Where are attempts counted?",
                            "Now cache the accounts")
                    .doesNotContain("sabbatical", "migraine", "nearest", "alimony", "resign", "payslip");
        }
    }

    @Test
    @Tag("long")
    void talkThatBearsOnOneCommitAlsoLeavesWithAWholeBranch() {
        ClaudeTranscript session = repository.claude();
        next(session).human("Which clinics treat migraine?").assistant("The nearest is best.");
        next(session).human("Does a retry need a backoff?").assistant("Stripe throttles bursts at checkout.");
        writes(next(session).human("Give the gateway a retry with a backoff"), "Retry.java", Timeline.RETRY);
        commit("Retry");
        // With so many terms in the work, more of the talk's are asked for than it has.
        String terms = IntStream.range(0, 500)
                .mapToObj(at -> "zq" + (char) ('a' + at / 26) + (char) ('a' + at % 26) + "k")
                .collect(Collectors.joining(" "));
        writes(next(session).human("Now cache these: " + terms), "Cache.java", Timeline.CACHE);
        commit("Cache");
        repository.git("push", "--quiet");

        push(repository);

        assertThat(everyPack()).contains("Stripe throttles").doesNotContain("migraine");
    }

    @Test
    @Tag("long")
    void rewoundTurnsStayInEveryAgent() {
        assertRewoundTurnsStay("after an exchange");
    }

    @ParameterizedTest
    @Tag("long")
    @ValueSource(strings = {"to the start", "missed by the last release"})
    void rewoundTurnsStayHoweverTheRewindMeetsTheCaptures(String rewind) {
        assertRewoundTurnsStay(rewind);
    }

    private void assertRewoundTurnsStay(String rewind) {
        List<String> layouts = RewindingAgents.LAYOUTS.keySet().stream()
                .filter(layout -> !(rewind.equals("to the start") && layout.equals("cline session")))
                .toList();
        write(layouts, !rewind.equals("to the start"));
        timeline.pass(Duration.ofMinutes(layouts.size() + 1));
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
        push(repository);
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
        RewindingAgents story =
                new RewindingAgents(repository, timeline.now().plus(Duration.ofMinutes(layouts.size())));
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
