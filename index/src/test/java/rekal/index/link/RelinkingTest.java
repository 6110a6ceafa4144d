package rekal.index.link;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RelinkingTest extends InLinkedRepository {
    @Test
    void anAmendKeepsTheLink() {
        int session = agentWrites("Retry.java", RETRY);
        assertThat(madeBy(timeline.commit("Retry"))).containsExactly(session);
        timeline.type("NOTES", "A person adds a note before pushing the work.\n");
        repository.git("add", "NOTES");
        String amended = timeline.later("commit", "--quiet", "--amend", "--message", "Another subject");

        assertThat(madeBy(amended)).containsExactly(session);
        assertThat(commitsOf(session)).containsExactly(amended);
    }

    @Test
    void aRebaseKeepsTheLink() {
        int session = workOnTopic();
        repository.git("switch", "--quiet", "topic");
        String rebased = timeline.later("rebase", "--quiet", "main");

        assertThat(madeBy(rebased)).containsExactly(session);
        assertThat(madeBy("main")).isEmpty();
        assertThat(commitsOf(session)).hasSize(2).endsWith(rebased);
    }

    @Test
    void aCherryPickKeepsTheLink() {
        int session = workOnTopic();

        assertThat(madeBy(timeline.later("cherry-pick", "topic~"))).containsExactly(session);
    }

    @Test
    void aSquashOnTheServerKeepsTheLink() {
        int session = workOnTopic();
        Path here = repository.folder;
        Path server = repository.root.resolve("server");
        repository.git("clone", "--quiet", here.toString(), server.toString());
        repository.folder = server;
        repository.git("merge", "--squash", "origin/topic");
        timeline.later("-c", "user.name=Server", "commit", "--quiet", "--message", "Merge the pull request");
        repository.folder = here;
        String squashed = timeline.later("pull", "--quiet", "--ff-only", server.toString(), "main");
        repository.git("branch", "-D", "topic");
        repository.git("reflog", "expire", "--expire=now", "--all");
        repository.git("gc", "--quiet", "--prune=now");

        assertThat(madeBy(squashed)).containsExactly(session);
        assertThat(commitsOf(session)).containsExactly(squashed);
    }

    @Test
    void aMergeStandsForTheCommitsThatItBroughtIn() {
        int session = workOnTopic();

        assertThat(madeBy(timeline.later("merge", "--quiet", "--no-ff", "--no-edit", "topic")))
                .containsExactly(session);
    }

    @Test
    void workThatIsCapturedAfterItsCommitIsLinked() {
        timeline.type("Retry.java", RETRY);
        String commit = timeline.commit("Retry");
        int other = records(session(), "Cache.java", CACHE);
        assertThat(madeBy(commit)).isEmpty();

        timeline.pass(Duration.ofMinutes(-5));
        int late = records(session(), "Retry.java", RETRY);

        assertThat(madeBy(commit)).containsExactly(late);
        assertThat(commitsOf(other)).isEmpty();
    }

    /** Two linked commits on a branch, and a day later one by a person on main, which is checked out. */
    private int workOnTopic() {
        repository.git("switch", "--quiet", "--create", "topic");
        int session = agentWrites("Retry.java", RETRY);
        timeline.commit("Retry");
        writes(session, "Cache.java", CACHE);
        assertThat(madeBy(timeline.commit("Cache"))).containsExactly(session);
        repository.git("switch", "--quiet", "main");
        timeline.pass(Duration.ofDays(1));
        timeline.type("NOTES", "Meanwhile a person works on the main branch.\n");
        timeline.commit("Notes");
        return session;
    }

    private List<String> commitsOf(int session) {
        return links().commitsOf(session).stream().map(LinkedCommit::sha).toList();
    }
}
