package rekal.index.link;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import rekal.capture.ledger.CodeChanges;

class AttributionTest extends InLinkedRepository {
    @Test
    void interleavedSessionsGetTheirOwnCommits() {
        int first = agentWrites("Retry.java", RETRY);
        int second = agentWrites("Cache.java", CACHE);
        String retry = timeline.commit("Retry", "Retry.java");
        String cache = timeline.commit("Cache");

        assertThat(madeBy(retry)).containsExactly(first);
        assertThat(madeBy(cache)).containsExactly(second);
    }

    @Test
    void aLaterSessionDoesNotClaimAnEarlierCommit() {
        timeline.type("Retry.java", RETRY);
        String commit = timeline.commit("By hand");
        timeline.pass(Duration.ofHours(1));
        agentWrites("Retry.java", RETRY);

        assertThat(madeBy(commit)).isEmpty();
    }

    @Test
    void oneShortLineInCommonIsChance() {
        agentWrites(
                "poll.py",
                "def wait_until_ready(job):\n    while not job.is_ready():\n        time.sleep(1)\n    return job.result\n");
        timeline.type("poll.py", "def poll(url):\n    time.sleep(1)\n    return get(url)\n");

        assertThat(madeBy(timeline.commit("Poll"))).isEmpty();
    }

    @Test
    void anEditOfAFewWordsLinksItsCommit() {
        timeline.type("settings.py", "TIMEOUT = 5\n");
        timeline.commit("Settings");
        int session = records(session(), "settings.py", "= 30");
        timeline.type("settings.py", "TIMEOUT = 30\n");

        assertThat(madeBy(timeline.commit("Wait longer"))).containsExactly(session);
    }

    @Test
    void aCommitThatMovesOrFormatsLinesIsNotTheirWriters() {
        agentWrites("Retry.java", RETRY);
        timeline.commit("Retry");
        timeline.pass(Duration.ofDays(1));

        repository.git("mv", "Retry.java", "Rückzug ä.java");
        assertThat(madeBy(timeline.commit("Move it"))).isEmpty();
        assertThat(links().homesOf("Retry.java")).containsExactly("Retry.java", "Rückzug ä.java");

        repository.git("reset", "--quiet", "--hard", "HEAD~");
        timeline.type(
                "Retry.java",
                RETRY.replace("    ", "\t")
                        .replace("Math.min(", "Math.min(\n\t\t\t")
                        .replace("attempt);", "attempt,\n);")
                        .replace(" = ", "="));
        assertThat(madeBy(timeline.commit("Format"))).isEmpty();
    }

    @Test
    void aPersonsAndABotsCommitsHaveNoSession() {
        int session = agentWrites("Retry.java", RETRY);
        timeline.commit("Retry");
        timeline.type("Retry.java", RETRY + "// A person explains the ceiling by hand.\n");
        assertThat(madeBy(timeline.commit("Explain"))).isEmpty();

        writes(session, "versions", "library-with-a-long-name 2.0.0\n");
        repository.variables.put("GIT_AUTHOR_NAME", "updater[bot]");
        assertThat(madeBy(timeline.commit("Bump"))).isEmpty();
    }

    @Test
    void aCommitCommandIsEvidenceEvenAfterARebase() {
        int session = session();
        timeline.type("client.gen", "written by a generator, not by an edit\n");
        String commit = timeline.commit("Generate the client");
        workOf(session)
                .commands()
                .add(new CodeChanges.CommitCommand(
                        0, timeline.now().toEpochMilli(), commit.substring(0, 7), "Generate the client"));
        timeline.pass(Duration.ofDays(1));
        String rebased = timeline.later("rebase", "--quiet", "--force-rebase", "HEAD~");

        assertThat(rebased).isNotEqualTo(commit);
        assertThat(links().commits().get(rebased).links().getFirst().evidence()).containsExactly(Evidence.COMMAND);
    }

    @Test
    void aSubagentsEditsCountForItsParent() {
        int parent = session();
        writes(subagentOf(parent), "Retry.java", RETRY);

        assertThat(madeBy(timeline.commit("Retry"))).containsExactly(parent);
    }

    @Test
    void ofTwoSessionsThatWroteTheSameLinesTheOneWhoseEditIsWholeMadeTheCommit() {
        int whole = agentWrites("Retry.java", RETRY);
        records(session(), "Retry.java", RETRY + CACHE);

        assertThat(madeBy(timeline.commit("Retry"))).containsExactly(whole);
    }
}
