package rekal.engine.share;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.session.Role;
import rekal.engine.EngineRepository;
import rekal.engine.TeamScenario;
import rekal.search.Filters;
import rekal.search.Mode;
import rekal.search.SearchRequest;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

/** Only the turns and calls behind the pushed commits leave. */
class CommitStoriesTest extends TeamScenario {
    @Test
    @Tag("long")
    void anEarlierCommitThatIsPushedLaterFillsItsGapAndASummaryStaysBehindIt() {
        EngineRepository teammate = cloneFor("teammate", "other@example.com");
        ClaudeTranscript session = repository.claude();
        repository.git("switch", "--quiet", "--create", "early");
        work(session, "aardvark");
        repository.git("switch", "--quiet", "main");
        next(session).human("Please write the zebra next");
        next(session).human("Summary: the aardvark was written", "isCompactSummary", true);
        ClaudeTranscript helper = session.subagent("a1");
        writes(next(helper).human("Write the zebra for me"), "Zebra.java", Timeline.RETRY);
        commit("Zebra");
        repository.git("push", "--quiet");
        push(repository);
        assertThat(synced(teammate)).containsExactly("Please write the zebra next", "Write the zebra for me");
        assertThat(everyPack()).doesNotContain("aardvark");

        repository.git("push", "--quiet", "origin", "early");
        push(repository);
        assertThat(synced(teammate)).hasSize(5);
        Filters answers = new Filters(null, null, null, null, null, null, Role.ASSISTANT, null, null, null);
        assertThat(teammate.search(new SearchRequest("\"because it was asked\"", Mode.HYBRID, 5, answers))
                        .hits())
                .map(hit -> hit.session().nativeId())
                .containsExactly(session.id);
    }

    @Test
    void theSameLinesInAnotherWorktreeAndALaterCommitOfTheExchangeStay() {
        repository.git("worktree", "add", "--quiet", "../second");
        ClaudeTranscript session = agentWrites("Retry.java", Timeline.RETRY);
        next(repository.claude(repository.root.resolve("second")))
                .human("A private way")
                .edit(
                        Sandbox.write(repository.root.resolve("second/Retry.java"), Timeline.RETRY + Timeline.CACHE),
                        Timeline.RETRY + Timeline.CACHE);
        commit("Retry");
        repository.git("push", "--quiet");
        writes(
                next(session).assistant("Now for the private part."),
                "Cache.java",
                Timeline.CACHE + "// and a line that is this session's own\n");
        commit("Cache");
        push(repository);
        assertThat(everyPack()).contains("Please write").doesNotContain("private");
    }

    @Test
    void theCallsOfAnUnpushedCommitStayThoughTheyFollowTheSameTurn() {
        ClaudeTranscript session = agentWrites("Retry.java", Timeline.RETRY);
        commit("Retry");
        repository.git("push", "--quiet");
        next(session).shell("grep -r privateSearch .", "");
        writes(
                next(session.subagent("a1")).human("Write the privateHelper"),
                "privateHelper.java",
                "final class HelperWithALongName {}\n");
        writes(next(session), "privateCache.java", Timeline.CACHE);
        String unpushed = commit("privateSubject");
        next(session).shell("git commit -m privateSubject", "[main " + unpushed.substring(0, 7) + "] privateSubject");
        next(session).assistant("Both are done, privateCache too.");
        push(repository);
        assertThat(everyPack()).contains("Please write", "Retry.java").doesNotContain("private");

        repository.git("push", "--quiet");
        push(repository);
        assertThat(everyPack())
                .contains(
                        "privateSearch",
                        "Write the privateHelper",
                        "privateCache.java",
                        "privateSubject",
                        "Both are done");
    }

    @Test
    void theCallsOfAnEarlierUnpushedCommitAndOfAnotherRepositoryStay() {
        repository.git("switch", "--quiet", "--create", "experiment");
        ClaudeTranscript session = repository.claude();
        writes(next(session).human("Please try both ways"), "privateCache.java", Timeline.CACHE);
        commit("Cache");
        repository.git("switch", "--quiet", "main");
        writes(next(session), "Retry.java", Timeline.RETRY);
        String pushed = commit("Retry");
        next(session).shell("git commit -m Retry", "[main " + pushed.substring(0, 7) + "] Retry");
        next(session).shell("cd ../other && git commit -m privateElsewhere", "[main 1234567] privateElsewhere");
        repository.git("push", "--quiet");
        push(repository);
        assertThat(everyPack())
                .contains("Please try", "Retry.java", "git commit -m Retry")
                .doesNotContain("private");
    }
}
