package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.NoteReplies.note;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.cli.InRepository;
import rekal.cli.McpClient;
import rekal.engine.notes.NoteCorrector;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.NoteReplies;
import rekal.testkit.Timeline;

class SearchNotesTest extends InRepository {
    private static final String NOTE = "Attempts are capped, because a stampede would overwhelm the gateway.";
    private static final String SAID = "More tries than that would all hit the gateway at once and bring it down.";

    private Timeline work;
    private ClaudeTranscript session;
    private Instant beforeItWasSaid;

    @BeforeEach
    void noteOneSession() {
        work = new Timeline(repository);
        session = work.next(repository.claude()).human("Add retries, and mind the pelican");
        beforeItWasSaid = work.now().plusSeconds(30);
        work.next(session).assistant(SAID);
        work.writes(session, "Retry.java", RETRY);
        work.commit("Retry");
        write(note("decision", NOTE, "More tries").on("Retry.java:2-6"));
    }

    @Test
    void aNoteFindsItsSessionAndOpensTheResultOnlyIfItAnswers() {
        Json hit = firstHit("stampede");
        Json note = hit.get("notes").items().getFirst();

        assertThat(hit.text("snippet")).isEqualTo(SAID);
        assertThat(hit.text("snippet_role")).isEqualTo("assistant");
        assertThat(note.toString())
                .contains(
                        "\"kind\":\"decision\"",
                        NOTE,
                        "\"standing\":\"stands\"",
                        "\"lines\":[\"Retry.java:2-6\"]",
                        SAID);
        assertThat(repository.rekal("search", "stampeed").out())
                .containsSubsequence("  model's note: " + NOTE, "  assistant: " + SAID, " --turn 1\n");
        assertThat(repository.rekal("search", "pelican").out())
                .contains("human: Add retries, and mind the pelican")
                .doesNotContain("note");
    }

    @Test
    @Tag("long")
    void phrasesFiltersAndBudgetsApplyToNotes() {
        String earlier = beforeItWasSaid.toString();

        assertThat(repository.found("\"overwhelm the gateway\"")).containsExactly(session.id);
        assertThat(repository.found("stampede", "--file", "Retry.java", "--since", earlier))
                .containsExactly(session.id);
        assertThat(repository.found("stampede", "--as-of", earlier)).isEmpty();
        assertThat(repository.found("stampede", "--role", "assistant")).isEmpty();
        assertThat(repository.json("search", "stampede").toString()).contains("\"weak\":false");
        assertThat(repository.rekal("search").out()).doesNotContain(NOTE);
        assertThat(repository.rekal("search", "stampede", "--repo", ".").out()).contains(NOTE);
        assertThat(repository.rekal("search", "stampede", "--budget", "52").out())
                .hasSizeLessThanOrEqualTo(4 * 52)
                .contains("More tries");
    }

    @Test
    @Tag("long")
    void aNoteIsFoundByItsMeaning() {
        work.agentWrites("Cache.java", CACHE).assistant("Accounts stay in memory for half a minute.");
        work.commit("Cache");
        repository.useRealModel();
        repository.rekal("index").succeeded();
        String paraphrase = "why is the number of tries limited, to avoid overloading the gate";

        assertThat(repository.rekal("search", paraphrase).out()).contains(NOTE);
        assertThat(repository.rekal("search", paraphrase, "--mode", "keyword").out())
                .doesNotContain(NOTE);
    }

    @Test
    @Tag("long")
    void theIndexFollowsAPersonsCorrections() {
        String id = firstHit("stampede").get("notes").items().getFirst().text("id");
        work.next(session).assistant("The session goes on.");
        repository.checkpoint();
        assertThat(firstHit("stampede").get("notes").items()).hasSize(1);

        new NoteCorrector(repository.open()).reword(id, "A flock would swamp the gateway.");
        assertThat(repository.found("stampede")).isEmpty();
        assertThat(repository.rekal("search", "flock").out()).contains("reworded note: A flock");
        repository.rekal("verify").succeeded();

        new NoteCorrector(repository.open()).drop(id);
        assertThat(repository.found("flock")).isEmpty();
        repository.rekal("verify").succeeded();
    }

    @Test
    @Tag("long")
    void forgettingWhatItsWriterReadTakesANoteOutOfTheIndex() {
        repository.answering("mind the pelican\n", "forget", "--text", "--yes").succeeded();

        assertThat(repository.found("stampede")).isEmpty();
        assertThat(repository.found("gateway")).containsExactly(session.id);
    }

    @Test
    @Tag("long")
    void aNoteWhoseCodeIsGoneIsMarkedAndTheCommitThatReplacedItLeads() {
        work.pass(Duration.ofDays(1));
        repository.git("rm", "--quiet", "Retry.java");
        work.commit("Leave the stampede to the proxy");
        repository.checkpoint();

        assertThat(repository.rekal("search", "stampede overwhelm gateway").out())
                .containsSubsequence("git show", "[replaced in ", "model's note: " + NOTE);
    }

    @Test
    @Tag("long")
    void fiveResultsWithLongNotesStayWithinTheirRoom() {
        List<NoteReplies.Note> notes = new ArrayList<>();
        for (int run = 0; run < 6; run++) {
            String said = "The heron of run " + run + " is fed at dawn";
            work.agentWrites("Heron" + run + ".java", CACHE.replace("LIFETIME", "LIFETIME" + run))
                    .assistant((said + ", as it was the day before. ").repeat(10));
            work.commit("Run " + run);
            notes.add(note("rule", said + ", whatever the weather may be".repeat(13) + ".", said));
        }
        write(notes.toArray(NoteReplies.Note[]::new));

        String printed = repository.rekal("search", "heron dawn").out();

        assertThat(printed.lines().filter(line -> line.startsWith("  model's note: ")))
                .hasSize(5);
        assertThat(printed).hasSizeLessThanOrEqualTo(4000);
    }

    @Test
    @Tag("long")
    void textButNeitherJsonNorMcpSaysHowToGetTheNotesThatASessionLacks() {
        work.agentWrites("Cache.java", CACHE).assistant("The heron stays in memory.");
        work.commit("Cache");
        repository.checkpoint();

        assertThat(repository.rekal("search", "heron").err()).contains("rekal notes --write 01");
        assertThat(repository.rekal("search", "heron", "--json").err()).doesNotContain("--write");
        assertThat(repository.rekal("search", "pelican").err()).doesNotContain("--write");
        assertThat(repository.rekal("why", "Cache.java:2", "-n", "1").err()).contains("--write");
        assertThat(repository.rekal("digest", "HEAD", "--budget", "500").err()).contains("--write");
        assertThat(McpClient.ask(
                        repository,
                        "search {'query':'heron'}",
                        "why {'target':'Cache.java:2'}",
                        "digest {'session':'HEAD'}"))
                .map(McpClient::text)
                .hasSize(3)
                .allSatisfy(
                        text -> assertThat(text).startsWith("<rekal-record>").doesNotContain("--write"));
    }

    private Json firstHit(String query) {
        return repository.json("search", query).get("results").items().getFirst();
    }

    private void write(NoteReplies.Note... notes) {
        Path folder = directory.resolve("prompts");
        repository.checkpoint();
        repository.rekal("notes", "--prompts", folder.toString()).succeeded();
        NoteReplies.of(notes).answerAll(folder);
        repository.rekal("notes", "--replies", folder.toString()).succeeded();
    }
}
