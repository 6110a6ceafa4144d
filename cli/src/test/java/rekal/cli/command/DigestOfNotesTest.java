package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static rekal.testkit.NoteReplies.note;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.json.Json;
import rekal.capture.reader.OwnOutput;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.NoteReplies;
import rekal.testkit.Output;
import rekal.testkit.Timeline;

/** Digests of work that a writer has read. */
class DigestOfNotesTest extends InRepository {
    private static final String SAID =
            "Deliveries now back off exponentially, because a fixed delay would bring all of them back to the endpoint in the same second.";
    private static final String GOAL = "Make the webhook client retry, so that no delivery is lost.";
    private static final String DECISION =
            "Backing off spares the endpoint, as @ops wants, from a burst of deliveries.";
    private static final String RULE = "Customers must never be called at night.";
    private static final String DETAIL = "The cap is low, because the queue drains slowly.";
    private static final String WHY_CACHE =
            "Accounts are now kept in memory for 30 seconds, because a suspension must take effect on every server quickly.";

    @TempDir
    Path folder;

    private Timeline work;
    private ClaudeTranscript session;

    @BeforeEach
    void noteABranch() {
        work = new Timeline(repository);
        work.later("switch", "--quiet", "--create", "retry");
        session = work.next(repository.claude())
                .human("Add retries to the webhook client. Customers must never be called at night.");
        work.next(work.writes(session, "Retry.java", RETRY))
                .assistant(SAID + "\n\nThe cap is low, since the queue drains slowly.");
        work.commit("Retry deliveries");
        write(
                note("goal", GOAL, "Add retries").weighing(3),
                note("decision", DECISION, "back off").on("Retry.java:1-3").weighing(3),
                note("rule", RULE, "at night"),
                note("rejected", "One steady pause was turned down, as all would return together.", "fixed delay"),
                note("decision", DETAIL, "queue drains").on("Retry.java:2").weighing(1));
    }

    private void write(NoteReplies.Note... notes) {
        repository.rekal("notes", "--prompts", folder.toString()).succeeded();
        NoteReplies.of(notes).answerAll(folder);
        assertThat(repository
                        .rekal("notes", "--replies", folder.toString())
                        .succeeded()
                        .err())
                .doesNotContain("dropped a note");
    }

    private String digest(String... arguments) {
        return repository
                .rekal(Stream.concat(Stream.of("digest"), Stream.of(arguments)).toArray(String[]::new))
                .succeeded()
                .out();
    }

    @Test
    void theMainNotesTakeThePlaceOfQuotes() {
        work.next(session).human("thanks, commit it").assistant("Done. I committed the change on the branch retry.");

        String page = digest(session.id);
        assertThat(page)
                .containsSubsequence("A model wrote these notes", "[0] " + GOAL, DECISION, RULE)
                .doesNotContain(SAID, DETAIL, "commit");
        assertThat(digest(session.id, "--budget", "1000")).contains(DETAIL);
        assertThat(digest(session.id, "--budget", "60")).contains(GOAL).hasSizeLessThanOrEqualTo(4 * 60);

        String markdown = digest("main..retry", "--markdown");
        assertThat(markdown)
                .containsSubsequence(GOAL + " (A0)", "`@ops`", "A model wrote", "A = `")
                .doesNotContain("Retry deliveries");
        assertThat(OwnOutput.without(page + markdown + "Is that so?")).isEqualTo("Is that so?");

        Json goal =
                repository.json("digest", session.id).get("statements").items().getFirst();
        assertThat(goal.text("source")).isEqualTo("note");
        assertThat(repository.rows("SELECT id FROM notes WHERE kind = 'goal'")).containsExactly(goal.text("note_id"));
    }

    @Test
    @Tag("long")
    void aFileATopicAndTheCorrectionsHaveTheirOwnNotes() {
        assertThat(digest("--file", "Retry.java")).contains(DECISION, DETAIL).doesNotContain(GOAL);
        assertThat(digest("--about", "queue drains")).contains(DETAIL).doesNotContain(RULE);
        assertThat(digest("--corrections")).contains("Rules\n- [0] " + RULE).doesNotContain(DECISION);
        assertThat(digest(session.id, "--at-most", "1000")).doesNotContain(DETAIL);
        assertThat(repository.rekal("resume", session.id, "--brief").out()).contains("A model wrote", DECISION);
    }

    @Test
    @Tag("long")
    void besideNotesTheCorrectionsAreRulesUnlessABudgetAsksForMore() {
        String once = "The person turned down Redis for the accounts.";
        work.next(session)
                .human("Please don't amend commits, it breaks the review.")
                .assistant("I will add a new one.")
                .human("No, Redis is wrong for the accounts cache.");
        work.next(work.writes(session, "Cache.java", CACHE)).assistant(WHY_CACHE);
        work.commit("Cache accounts");
        write(note("rejected", once, "Redis is wrong"));

        Output rules = repository.rekal("digest", "--corrections").succeeded();
        assertThat(rules.out())
                .containsSubsequence("Rules\n", "don't amend commits", RULE)
                .containsOnlyOnce("at night")
                .doesNotContain("Redis");
        assertThat(rules.err()).contains("1 objection(s)");
        assertThat(digest("--corrections", "--budget", "1000")).contains(RULE, once);
    }

    @Test
    @Tag("long")
    void turnsThatNoWriterHasReadAreQuotedWithTheirSpeaker() {
        work.next(work.writes(work.next(session).human("Speed up the account lookup"), "Cache.java", CACHE))
                .assistant(WHY_CACHE);
        String cache = work.commit("Cache accounts");

        assertThat(digest(session.id))
                .contains("the lines that name no speaker", DECISION, "assistant: " + WHY_CACHE)
                .doesNotContain(SAID);
        Output alone = repository.rekal("digest", cache);
        assertThat(alone.out()).contains(WHY_CACHE).doesNotContain("A model wrote", DECISION);
        assertThat(alone.err()).contains("--write");
    }

    @Test
    @Tag("long")
    void notesFollowASquashAndARangeLeavesOutWhatItUndid() {
        work.later("switch", "--quiet", "main");
        String start = work.later("merge", "--quiet", "--squash", "retry");
        String squash = work.commit("Add retries");

        assertThat(repository.json("digest", squash).get("statements").items())
                .extracting(statement -> statement.text("text"), statement -> statement.text("commit"))
                .contains(tuple(GOAL, squash), tuple(DECISION, squash));

        work.later("rm", "--quiet", "Retry.java");
        work.commit("Stop retrying");
        assertThat(digest(squash)).contains(DECISION + " [replaced in ");
        assertThat(digest(start + "..main")).contains(RULE).doesNotContain(DECISION);
    }

    @Test
    @Tag("long")
    void aCherryPickHasTheNotesOfItsOriginalWhichHeadStillHas() {
        work.later("switch", "--quiet", "--create", "release", "main");
        work.type("VERSION", "1.0");
        work.commit("Release");
        work.later("cherry-pick", "retry");
        work.later("switch", "--quiet", "retry");

        assertThat(digest("release")).contains(DECISION);
    }

    @Test
    @Tag("long")
    void markdownIsRedactedByTodaysRules() {
        repository.git("config", "rekal.redact", "endpoint");

        Output shared = repository.rekal("digest", "main..retry", "--markdown").succeeded();
        assertThat(shared.out()).doesNotContain("endpoint", GOAL).contains("back off exponentially");
        assertThat(shared.err()).contains("5 note(s) are left out").doesNotContain("--write");
        assertThat(digest(session.id, "--markdown")).contains(GOAL).doesNotContain("endpoint");
    }
}
