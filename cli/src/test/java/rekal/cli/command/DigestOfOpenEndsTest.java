package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.NoteReplies.note;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.reader.OwnOutput;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.NoteReplies;
import rekal.testkit.Output;
import rekal.testkit.Timeline;

/** {@code digest --open}. */
class DigestOfOpenEndsTest extends InRepository {
    private static final String METRICS = "Counting failed deliveries for the dashboard is left for a follow-up.";
    private static final String EVICTION =
            "Evicting suspended accounts from memory early is out of scope, as @ops knows.";

    private Timeline work;
    private ClaudeTranscript retries;
    private String first;

    @BeforeEach
    void leaveAnOpenEnd() {
        work = new Timeline(repository);
        retries = work.next(repository.claude()).human("Add retries to the webhook client");
        work.next(work.writes(retries, "Retry.java", RETRY))
                .assistant(
                        "A delivery that is not yet confirmed by the endpoint waits and goes out again.\n\n" + METRICS);
        first = work.commit("Retry failed deliveries for the dashboard");
    }

    private Output open(String... arguments) {
        repository.checkpoint();
        return repository.rekal(Stream.concat(Stream.of("digest", "--open"), Stream.of(arguments))
                .toArray(String[]::new));
    }

    private ClaudeTranscript cache() {
        ClaudeTranscript session = work.next(repository.claude()).human("Speed up the account lookup");
        return work.next(work.writes(session, "Cache.java", CACHE)).assistant(EVICTION);
    }

    @Test
    void itListsWhatWasPutOffAndCombinesWithTheFilters() {
        cache();
        String second = work.commit("Cache accounts");

        String page = open().succeeded().out();
        assertThat(page).containsSubsequence("open ends", EVICTION, METRICS).doesNotContain("confirmed", "Add retries");
        assertThat(OwnOutput.without(page)).isBlank();
        for (String only : new String[] {retries.id, first, "--file=Retry.java", "--about=dashboard"}) {
            assertThat(open(only).out()).as(only).contains(METRICS).doesNotContain(EVICTION);
        }
        assertThat(open(first + ".." + second, "--markdown").out())
                .contains("`@ops`")
                .doesNotContain(METRICS);
        assertThat(repository.json("digest", "--open").get("statements").items())
                .extracting(statement -> statement.text("kind"))
                .containsExactly("open", "open");
        Output cut = open("--budget", "45");
        assertThat(cut.out()).contains(EVICTION).hasSizeLessThanOrEqualTo(4 * 45);
        assertThat(cut.err()).contains("1 more");
        assertThat(open("--corrections").err()).contains("do not go together");
    }

    @Test
    void aLaterTurnClosesItAlsoOutsideTheRange() {
        work.next(retries).human("go on").assistant("Added the counting of failed deliveries to the dashboard.");

        for (Output output : new Output[] {open(), open(first), open(retries.id)}) {
            assertThat(output.out()).doesNotContain(METRICS);
            assertThat(output.err()).contains("no open end that still stands");
            assertThat(output.exitCode()).isEqualTo(1);
        }
    }

    @Test
    @Tag("long")
    void aPersonMayTakeItBack() {
        work.next(retries).human("No, we don't need the dashboard counting failed deliveries.");

        assertThat(open().out()).doesNotContain(METRICS);
    }

    @Test
    @Tag("long")
    void aLaterCommitThatNamesItClosesIt() {
        work.commit("Restyle the dashboard");
        assertThat(open().out()).contains(METRICS);

        work.commit("Count failed deliveries on the dashboard");
        assertThat(open().out()).doesNotContain(METRICS);
    }

    @Test
    @Tag("long")
    void whatNeverLandedOrWasRemovedIsLeftOut() {
        cache();
        assertThat(open().out()).contains(EVICTION + " [in progress]");

        repository.git("clean", "--quiet", "--force");
        assertThat(open().out()).contains(METRICS).doesNotContain(EVICTION);

        work.later("rm", "--quiet", "Retry.java");
        work.commit("Stop retrying");
        assertThat(open().out()).doesNotContain(METRICS);
        assertThat(open(first).out()).doesNotContain(METRICS);
    }

    @Test
    @Tag("long")
    void notesTakeThePlaceOfQuotes(@TempDir Path folder) {
        String noted = "Failed deliveries are not counted for the dashboard.";
        repository.rekal("notes", "--prompts", folder.toString()).succeeded();
        NoteReplies.of(
                        note("open", noted, "Counting failed").weighing(1),
                        note("goal", "Retry webhooks.", "Add retries"))
                .answerAll(folder);
        repository.rekal("notes", "--replies", folder.toString()).succeeded();
        cache();
        work.commit("Cache accounts");

        assertThat(open().out()).contains(noted, "assistant: " + EVICTION).doesNotContain(METRICS, "Retry webhooks");
        assertThat(open("--file", "Retry.java").out()).contains(noted).doesNotContain(EVICTION);
    }
}
