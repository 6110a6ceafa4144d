package rekal.engine.core;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.git.Repository;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.store.Store;
import rekal.engine.EngineRepository;
import rekal.engine.TeamScenario;
import rekal.index.link.Links;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.IndexedTurns;
import rekal.index.survival.CodeTracker;
import rekal.search.Provenance;
import rekal.search.quote.Quote;
import rekal.search.standing.Standing;
import rekal.search.standing.StandingLookup;
import rekal.search.statement.Statement;
import rekal.search.statement.TurnRef;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

/** What a view says of a quote's standing, from real transcripts and commits. */
class QuoteStandingTest extends TeamScenario {
    private static final String JITTER =
            "The delay is random below a ceiling, because clients would all retry at once.";
    private static final String ATTEMPTS = "MAX_ATTEMPTS is 12, because the gateway gives up after that.";
    private static final String LIFETIME = "Entries have a LIFETIME of 30 seconds, so that a suspension takes effect.";

    private String standingOf(String sentence) {
        return standingOf(repository, sentence, null);
    }

    /** The label, and the warning if there is one. */
    private static String standingOf(EngineRepository clone, String sentence, String commit) {
        clone.checkpoint();
        return clone.read(view -> {
            Provenance provenance = view.allLinks();
            return view.index((snapshot, _) -> {
                StandingLookup lookup =
                        commit == null ? provenance.standingIn(snapshot) : provenance.standingIn(snapshot, commit);
                Standing standing = lookup.of(quoteOf(sentence, snapshot, view));
                return standing.state().label()
                        + standing.warning()
                                .map(warning -> " (" + warning + ")")
                                .orElse("");
            });
        });
    }

    private static Quote quoteOf(String sentence, IndexSnapshot snapshot, ReadView view) throws IOException {
        for (int session = 0; session < snapshot.families().size(); session++) {
            for (StoredTurn turn : new IndexedTurns(snapshot).of(session, 0)) {
                List<Statement> statements = view.splitter()
                        .split(TurnRef.of(snapshot.session(session).id(), turn), turn.content());
                for (Statement statement : statements) {
                    if (statement.text().equals(sentence)) {
                        return new Quote(statements, statement.place(), statement.place());
                    }
                }
            }
        }
        throw new AssertionError("nobody said: " + sentence);
    }

    private static String replacedIn(String commit, String subject) {
        return "replaced (replaced in " + commit.substring(0, 7) + ": " + subject + ")";
    }

    private ClaudeTranscript explainsRetries() {
        return next(agentWrites("Retry.java", RETRY)).assistant(JITTER + " " + ATTEMPTS);
    }

    @Test
    void aPartialRewriteEndsOnlyTheStatementsAboutItsLines() {
        explainsRetries();
        assertThat(standingOf(JITTER)).isEqualTo("in-progress (in progress)");
        String landed = commit("Retry");
        type("Retry.java", RETRY.replace("MAX_ATTEMPTS = 12", "MAX_ATTEMPTS = 3"));
        String tuned = commit("Give up sooner");

        assertThat(standingOf(ATTEMPTS)).isEqualTo(replacedIn(tuned, "Give up sooner"));
        assertThat(standingOf(JITTER)).isEqualTo("stands");
        assertThat(standingOf(repository, ATTEMPTS, landed)).isEqualTo("stands");
    }

    @Test
    @Tag("long")
    void aMoveChangesNothingAndARevertEndsIt() {
        explainsRetries();
        String landed = commit("Retry");
        repository.git("mv", "Retry.java", "Backoff.java");
        commit("Move");
        assertThat(standingOf(JITTER)).isEqualTo("stands");

        timeline.later("revert", "--no-edit", "HEAD");
        String revert = timeline.later("revert", "--no-edit", landed);
        assertThat(standingOf(JITTER)).isEqualTo(replacedIn(revert, "Revert \"Retry\""));
    }

    @Test
    @Tag("long")
    void aBranchIsInProgressUntilItIsSquashedOrDeleted() {
        repository.git("switch", "--quiet", "--create", "retries");
        explainsRetries();
        commit("Retry");
        repository.git("switch", "--quiet", "--create", "cache", "main");
        next(agentWrites("Cache.java", CACHE)).assistant(LIFETIME);
        commit("Cache");
        repository.git("switch", "--quiet", "main");
        assertThat(List.of(standingOf(JITTER), standingOf(LIFETIME))).containsOnly("in-progress (in progress)");

        repository.git("merge", "--quiet", "--squash", "retries");
        commit("Retry (#1)");
        repository.git("branch", "--quiet", "-D", "retries", "cache");
        assertThat(standingOf(JITTER)).isEqualTo("stands");
        assertThat(standingOf(LIFETIME)).isEqualTo("never-landed (never landed)");
    }

    @Test
    @Tag("long")
    void aTeammatesWorkIsNotInThisCloneUntilItIsFetched() {
        EngineRepository teammate = cloneFor("teammate", "other@example.com");
        explainsRetries();
        commit("Retry");
        repository.checkpoint();
        repository.git("push", "--quiet", "origin", "main:retries");
        push(repository);
        sync(teammate);
        assertThat(standingOf(teammate, JITTER, null)).isEqualTo("never-landed (not in this clone)");

        teammate.git("fetch", "--quiet");
        assertThat(standingOf(teammate, JITTER, null)).isEqualTo("in-progress (in progress)");
        teammate.git("merge", "--quiet", "origin/retries");
        assertThat(standingOf(teammate, JITTER, null)).isEqualTo("stands");
    }

    @Test
    @Tag("long")
    void aShallowCloneJudgesByItsFilesAndClaimsNoMore() {
        explainsRetries();
        next(agentWrites("Cache.java", CACHE)).assistant(LIFETIME);
        commit("Retry and cache");
        repository.git("rm", "--quiet", "Cache.java");
        Sandbox.write(repository.folder.resolve(".git/shallow"), commit("Drop the cache") + "\n");

        assertThat(standingOf(JITTER)).isEqualTo("stands");
        assertThat(standingOf(LIFETIME)).isEqualTo("never-landed (not in this clone)");
    }

    @Test
    @Tag("long")
    void aRejectionStandsUntilTheRejectedCodeComesBack() {
        String refusal = "No, that is overkill for one client.";
        String plain = "final class Retry {\n    static final Duration PAUSE = Duration.ofSeconds(5);\n}\n";
        ClaudeTranscript session = next(explainsRetries()).human(refusal);
        writes(session, "Retry.java", plain);
        commit("Pause between attempts");
        assertThat(standingOf(JITTER)).isEqualTo("never-landed (never landed)");
        assertThat(standingOf(refusal)).isEqualTo("stands");

        type("Retry.java", RETRY);
        String back = commit("Back off at random");
        assertThat(standingOf(refusal)).isEqualTo(replacedIn(back, "Back off at random"));
    }

    @Test
    @Tag("long")
    void anOpenEndStandsUntilALaterCommitDealsWithIt() {
        String open = "Still need isFresh for the AccountCache.";
        ClaudeTranscript session = next(agentWrites("Retry.java", RETRY)).assistant(open);
        commit("Retry");
        assertThat(standingOf(open)).isEqualTo("stands");

        writes(next(session).human("Go on with that"), "Cache.java", CACHE);
        String done = commit("Expire entries");
        assertThat(standingOf(open)).isEqualTo(replacedIn(done, "Expire entries"));
    }

    @Test
    @Tag("long")
    void talkHasTheStandingOfWhatItLedToAndOtherTalkHasNone() {
        String aside = "The build server is in the basement.";
        String plan = "# Cache accounts\n\n" + LIFETIME;
        ClaudeTranscript planning = next(repository.claude()).human("Plan a cache for accounts");
        planning.result(planning.call("ExitPlanMode", "plan", plan), "approved", false);
        writes(next(repository.claude()).human("Implement the following plan:\n\n" + plan), "Cache.java", CACHE);
        ClaudeTranscript agreeing =
                next(repository.claude()).human("How should we retry?").assistant(JITTER);
        writes(next(agreeing).human("Yes, do it"), "Retry.java", RETRY);
        next(agreeing).human("Where is the build server?").assistant(aside);
        commit("Cache and retry");
        repository.git("rm", "--quiet", "Cache.java", "Retry.java");
        String gone = commit("Start over");

        assertThat(List.of(standingOf("Plan a cache for accounts"), standingOf(LIFETIME), standingOf(JITTER)))
                .containsOnly(replacedIn(gone, "Start over"));
        assertThat(standingOf(aside)).isEqualTo("unknown");
    }

    @Test
    void beforeCommitsAreLinkedWhatHeadLacksIsMarkedAllTheSame() {
        Timeline work = new Timeline(repository);
        work.writes(work.next(repository.claude()).human("Retry").assistant(JITTER), "Retry.java", Timeline.RETRY);
        work.writes(work.next(repository.claude()).human("Cache").assistant(LIFETIME), "Cache.java", Timeline.CACHE);
        work.commit("Retry and cache");
        repository.git("rm", "--quiet", "Cache.java");
        work.commit("Drop the cache");
        repository.checkpoint();

        List<Standing.State> states = repository.read(view -> view.index((snapshot, _) -> {
            Repository clone = view.repository();
            StandingLookup lookup =
                    new Provenance(clone, Links.none(), new CodeTracker(Store.of(clone))).standingIn(snapshot);
            return List.of(
                    lookup.of(quoteOf(JITTER, snapshot, view)).state(),
                    lookup.of(quoteOf(LIFETIME, snapshot, view)).state());
        }));

        assertThat(states).containsExactly(Standing.State.STANDS, Standing.State.NOT_IN_HEAD);
    }
}
