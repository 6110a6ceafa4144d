package rekal.engine.digest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rekal.testkit.NoteReplies.note;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.RekalException;
import rekal.engine.EngineRepository;
import rekal.engine.TeamScenario;
import rekal.engine.notes.Noting;
import rekal.search.digest.Point;
import rekal.search.digest.ReviewBlock;
import rekal.search.digest.ReviewSummary;
import rekal.testkit.ClaudeTranscript;

/** What a reviewer is told of a range. */
class DigestsTest extends TeamScenario {
    private static final String RANGE = "main..topic";
    private static final String ASKED = "Add retries to the webhook client, as @ops wants in #7.";
    private static final String DECIDED =
            "Deliveries now back off exponentially instead of at a steady pace, because the endpoint would otherwise get them all at once.";
    private static final String REJECTED = "A second queue for the failed messages is not worth its upkeep.";
    private static final String CHOICE =
            "Accounts are now kept in memory for 30 seconds instead of in Redis, because a suspension must take effect quickly.";

    @BeforeEach
    void branch() {
        repository.git("switch", "--quiet", "--create", "topic");
    }

    private ClaudeTranscript retries() {
        ClaudeTranscript session = next(repository.claude()).human(ASKED);
        next(writes(session, "Retry.java", RETRY)).assistant(DECIDED + "\n\n" + REJECTED);
        commit("Add retries to the webhook client");
        repository.checkpoint();
        return session;
    }

    private ReviewSummary cached(ClaudeTranscript session) {
        next(writes(session, "Cache.java", CACHE)).assistant(CHOICE);
        commit("Cache accounts");
        repository.checkpoint();
        return review(repository, RANGE);
    }

    private static ReviewSummary review(EngineRepository clone, String range) {
        return clone.read(view -> new Digests(view).forReview(range));
    }

    private static String block(EngineRepository clone, String range) {
        return ReviewBlock.markdown(review(clone, range), List.of());
    }

    @Test
    void quotesTellWhoAskedAndWhoDecided() {
        retries();

        assertThat(block(repository, RANGE)).startsWith("""
                        ### Asked for

                        - Add retries to the webhook client, as `@ops` wants in `#7`. (A0)

                        ### Decided by the agent

                        - %s (A1)

                        ### Rejected

                        - assistant: %s (A1)

                        *A7 means""".formatted(DECIDED, REJECTED));
    }

    @Test
    void aChoiceIsTheAgentsIfNobodyAskedForIt() {
        ClaudeTranscript session = next(repository.claude()).human("Speed up the account lookup");
        assertThat(cached(session).decided()).extracting(Point::text).containsExactly(CHOICE);

        next(session).human("Why are accounts kept in memory for 30 seconds instead of in Redis?");
        next(writes(session, "Retry.java", RETRY)).assistant("Done.");
        commit("Retry");
        repository.checkpoint();
        assertThat(review(repository, RANGE).decided()).extracting(Point::text).containsExactly(CHOICE);
    }

    @Test
    @Tag("long")
    void whatAPersonChoseIsNotTheAgents() {
        ReviewSummary summary = cached(
                next(repository.claude()).human("Use memory instead of Redis for accounts, and keep them 30 seconds."));

        assertThat(summary.asked()).hasSize(1);
        assertThat(summary.decided()).isEmpty();
    }

    @Test
    @Tag("long")
    void norIsAPastedPlan() {
        ReviewSummary summary = cached(next(repository.claude())
                .human("Implement the following plan:\n\n# Speed up the account lookup\n\n" + CHOICE));

        assertThat(summary.asked()).extracting(Point::text).containsExactly("Speed up the account lookup");
        assertThat(summary.decided()).isEmpty();
    }

    @Test
    @Tag("long")
    void norIsAProposalThatThePersonAgreedTo() {
        ClaudeTranscript session = next(repository.claude()).human("Can we speed up the account lookup?");
        next(session)
                .assistant(
                        "I would keep accounts in memory for 30 seconds rather than in Redis, so a suspension takes effect quickly.");

        assertThat(cached(next(session).human("yes, go ahead")).decided()).isEmpty();
    }

    @Test
    @Tag("long")
    void notesAreSortedByWhomTheyCite() {
        retries();
        String goal = "Make the webhook client retry.";
        String own = "Backing off spares the endpoint a burst of deliveries.";
        Noting.write(
                repository,
                note("goal", goal, "Add retries").weighing(3),
                note(
                        "decision",
                        "The person wanted failed calls repeated for operations staff.",
                        "Add retries",
                        "back off"),
                note("decision", own, "back off").on("Retry.java:1-3"),
                note("decision", "The pace is a detail.", "back off").weighing(1),
                note("rejected", "Another queue would need too much upkeep.", "second queue"));

        ReviewSummary summary = review(repository, RANGE);
        assertThat(summary.asked())
                .extracting(Point::text)
                .containsExactly(goal, "The person wanted failed calls repeated for operations staff.");
        assertThat(summary.decided()).extracting(Point::text).containsExactly(own);
        assertThat(block(repository, RANGE))
                .contains("Another queue", "A model wrote these notes")
                .doesNotContain(DECIDED);

        repository.git("config", "rekal.redact", "endpoint");
        assertThat(block(repository, RANGE)).contains("back off exponentially").doesNotContain("endpoint", goal);
        assertThat(review(repository, RANGE).notes()).singleElement().asString().contains("note(s) are left out");
    }

    @Test
    @Tag("long")
    void aFreshCloneTellsTheSameOfACommitThatNoRefNames() {
        ClaudeTranscript session = retries();
        Noting.write(
                repository,
                note("decision", "Backing off spares the endpoint a burst of deliveries.", "back off")
                        .on("Retry.java:1-3"));
        cached(next(repository.claude()).human("Speed up the account lookup"));
        next(session).human("Let's use a private zeppelin instead, because the offsite is far.");
        repository.checkpoint();
        EngineRepository runner = cloneFor("runner", "ci@example.com");
        repository.git("push", "--quiet", "origin", "topic");
        push(repository);

        runner.git("fetch", "--quiet", remote.toString(), "topic");
        String head = runner.git("rev-parse", "FETCH_HEAD");
        sync(runner);

        String own = block(repository, RANGE);
        assertThat(own).contains("burst of deliveries. (note, ", CHOICE).doesNotContain("zeppelin");
        assertThat(block(runner, "main.." + head)).isEqualTo(own);
        runner.git("fetch", "--quiet");
        assertThat(block(runner, "main..origin/topic")).isEqualTo(own);
    }

    @Test
    void withNothingToTellItIsEmptyAndASessionIsNoRange() {
        commit("By hand");
        assertThat(block(repository, RANGE)).isEmpty();
        assertThat(block(repository, "main..main")).isEmpty();

        String session = retries().id;
        assertThatThrownBy(() -> review(repository, session))
                .isInstanceOf(RekalException.class)
                .hasMessageContaining("not a range");
    }

    @Test
    void furtherSectionsFollowAndTheirTextStaysText() {
        String commit = "566de82" + "0".repeat(33);
        ReviewBlock.Line undone = new ReviewBlock.Line(
                "It waits, <b>@ops</b> said.\n# Fixes #7",
                "src/Retry.java:4",
                commit,
                new ReviewBlock.Turn("01KHFNKSGRBGESP97DBCZ2TY7Z", 9),
                true);
        ReviewBlock.Line oddlyPlaced = new ReviewBlock.Line("Plain.", "a`<img>@ops", null, null, false);

        assertThat(ReviewBlock.markdown(
                        ReviewSummary.NONE,
                        List.of(
                                new ReviewBlock.Section("Undoes", List.of(undone, oddlyPlaced)),
                                new ReviewBlock.Section("Empty", List.of()))))
                .isEqualTo("""
                        ### Undoes

                        - `src/Retry.java:4`: It waits, &lt;b>`@ops`&lt;/b> said. # Fixes `#7` (note, A9, commit `566de82`)
                        - `a`&lt;img>`@ops` \\`: Plain.

                        *A model wrote the lines that are marked as notes. A7 means `rekal show A --turn 7`, with A = `01KHFNKSGRBG`.*
                        """);
    }
}
