package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** Which exchanges leave with the work, and which are taken back once they have. */
class UnrelatedTalkTest extends Team {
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
        writes(next(session).human("Yes, do that"), "Retry.java", RETRY).assistant("Done.");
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
        writes(next(session).human("Now cache the accounts"), "Cache.java", CACHE);
        commit("Retry, and cache");
        repository.git("push", "--quiet");

        push();

        for (String leaving : new String[] {
            everyPack(), repository.rekal("export", "HEAD").succeeded().out()
        }) {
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
    void whatAnEarlierReleaseSharedStaysWhileItsCommitsAreOutOfSight() {
        TestRepository sample = ReleasedStore.unpack(SafeFiles.createFolder(directory.resolve("sample")), 2);
        sample.git("push", "--quiet", "--force", "origin", "HEAD~2:refs/heads/main");

        assertThat(sample.rekal("push", "--dry-run", "--full").out())
                .contains("Twelve attempts span a day")
                .doesNotContain("sabbatical");
    }

    @Test
    void aTurnThatIsRewoundAfterItLeftIsAProblemUntilAPushTakesItBack() {
        ClaudeTranscript session = next(repository.claude()).human("Hello").assistant("Hello.");
        String start = session.last;
        next(session).human("The retry delay is privateGuess, I think").assistant("Is the retry delay that long?");
        writes(next(session).human("Write the retry class, with a delay"), "Retry.java", RETRY);
        commit("Retry");
        repository.git("push", "--quiet");
        push();
        TestRepository teammate = cloneFor("ann", "ann@example.com");
        assertThat(synced(teammate)).anyMatch(turn -> turn.contains("privateGuess"));

        session.last = start;
        next(session).human("Let us start over");
        repository.checkpoint();

        assertThat(repository.json("status").get("problems").texts())
                .singleElement()
                .asString()
                .contains("origin has turns that you have rewound", "'rekal push'");
        assertThat(repository.json("push").get("rewritten").isTrue()).isTrue();
        onRemote("prune", "--expire=now");
        assertThat(everyPack()).contains("Write the retry class").doesNotContain("privateGuess");
        assertThat(synced(teammate)).contains("Write the retry class, with a delay");
        assertThat(teammate.everythingStored()).doesNotContain("privateGuess");
        assertThat(repository.everythingStored()).contains("privateGuess");
        assertThat(repository.json("status").get("problems").items()).isEmpty();
        assertThat(repository.json("push").get("rewritten").isTrue()).isFalse();
    }
}
