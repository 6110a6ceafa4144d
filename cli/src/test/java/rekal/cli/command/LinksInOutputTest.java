package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.RETRY;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

/** What the commands print of the links between sessions and commits. */
class LinksInOutputTest extends InRepository {
    private Timeline timeline;

    @BeforeEach
    void makeTheFirstCommit() {
        timeline = new Timeline(repository);
    }

    @Test
    void historyFromBeforeInitIsLinked() {
        repository.rekal("clean", "--purge", "--yes").succeeded();
        ClaudeTranscript session = timeline.agentWrites("Retry.java", RETRY);
        String commit = timeline.commit("Retry");
        repository.rekal("init").succeeded();

        Json source = repository.json("why", commit).get("sessions").items().getFirst();
        assertThat(sessionsOf(commit)).containsExactly(session.id);
        assertThat(source.get("evidence").texts()).containsExactly("lines", "files");
        assertThat(repository.found("--commit", commit)).containsExactly(session.id);
        assertThat(repository.rekal("log").out()).contains(commit.substring(0, 7), "made it (lines, files)");
    }

    @Test
    void whatNoSessionMadeIsExitCodeOne() {
        ClaudeTranscript session = timeline.agentWrites("Retry.java", RETRY);
        timeline.commit("Retry");
        timeline.next(session).assistant("The session is still active.");
        timeline.type("Retry.java", RETRY + "// A person explains the ceiling by hand.\n");
        String person = timeline.commit("Explain");
        timeline.writes(session, "versions", "library-with-a-long-name 2.0.0\n");
        repository.variables.put("GIT_AUTHOR_NAME", "updater[bot]");

        for (String target : List.of(person, timeline.commit("Bump"), "Retry.java:10")) {
            Output output = repository.rekal("why", target);
            assertThat(output.exitCode()).isEqualTo(1);
            assertThat(output.err()).contains("no recorded session");
        }
    }

    @Test
    void saysWhatBecameOfASessionsCode() {
        ClaudeTranscript reader = timeline.next(repository.claude()).human("What does this repository do?");
        ClaudeTranscript session = timeline.agentWrites("Retry.java", RETRY);
        repository.checkpoint();
        assertThat(repository.rekal("why", "Retry.java:6").out()).contains("not committed yet");
        assertThat(shown(reader).get("code").value()).isNull();

        String commit = timeline.commit("Retry");
        timeline.type("Retry.java", RETRY.replace("= 12", "= 20").replace("(10)", "(5)"));
        timeline.commit("Tune");
        assertThat(repository.rekal("show", session.id).out()).contains("71% alive");
        assertThat(repository.found("--state", "alive")).containsExactly(session.id);
        assertThat(shown(session).get("code").toString()).isEqualTo("{\"state\":\"alive\",\"written\":7,\"alive\":5}");
        assertThat(shown(session).get("commits").texts()).containsExactly(commit);
    }

    @Test
    void aSubagentsEditsCountForItsParent() {
        ClaudeTranscript parent = timeline.next(repository.claude()).human("Have a helper write the retry class");
        timeline.writes(timeline.next(parent.subagent("a1")).human("Write Retry.java"), "Retry.java", RETRY);

        assertThat(sessionsOf(timeline.commit("Retry"))).containsExactly(parent.id);
        assertThat(repository.rekal("why", "Retry.java:6").out()).contains("Have a helper write");
    }

    @Test
    void linksAreTheSameAfterTheirCacheIsDamagedOrRebuilt() {
        repository.git("switch", "--quiet", "--create", "topic");
        timeline.agentWrites("Retry.java", RETRY);
        timeline.commit("Retry");
        repository.git("switch", "--quiet", "main");
        timeline.commit("Meanwhile");
        timeline.later("merge", "--quiet", "--no-edit", "topic");
        repository.checkpoint();
        String before = repository.rekal("why", "--json", "HEAD").succeeded().out();

        Sandbox.write(repository.store().resolve("index/links"), "damaged");
        assertThat(repository.rekal("why", "--json", "HEAD").out()).isEqualTo(before);
        repository.rekal("index").succeeded();
        assertThat(repository.rekal("why", "--json", "HEAD").out()).isEqualTo(before);
    }

    private List<String> sessionsOf(String target) {
        return repository.json("why", target).get("sessions").items().stream()
                .map(session -> session.text("native_id"))
                .toList();
    }

    private Json shown(ClaudeTranscript session) {
        return repository.json("show", session.id).get("session");
    }
}
