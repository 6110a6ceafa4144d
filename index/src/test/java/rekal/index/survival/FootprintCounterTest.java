package rekal.index.survival;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.store.Store;
import rekal.index.link.CodeStatus;
import rekal.index.link.Footprint;
import rekal.index.link.InLinkedRepository;

class FootprintCounterTest extends InLinkedRepository {
    private CodeTracker counter;

    @BeforeEach
    void makeCounter() {
        counter = new CodeTracker(Store.of(open()));
    }

    @Test
    void theShareAliveFollowsHead() {
        int session = agentWrites("Retry.java", RETRY);
        timeline.commit("Retry");
        assertThat(code(session)).isEqualTo("alive 7/7");

        timeline.type("Retry.java", RETRY.replace("= 12", "= 20").replace("(10)", "(5)"));
        timeline.commit("Tune");
        assertThat(code(session)).isEqualTo("alive 5/7");

        timeline.type("Retry.java", CACHE);
        timeline.commit("Rewrite");
        assertThat(code(session)).isEqualTo("replaced 0/7");

        repository.git("switch", "--quiet", "--detach", "HEAD~2");
        assertThat(code(session)).isEqualTo("alive 7/7");
    }

    @Test
    void aRevertIsNotTheSessionsAndMarksItsCode() {
        int session = agentWrites("Retry.java", RETRY);
        String commit = timeline.commit("Retry");
        String revert = timeline.later("revert", "--no-edit", "HEAD");

        assertThat(madeBy(commit)).containsExactly(session);
        assertThat(madeBy(revert)).isEmpty();
        assertThat(code(session)).isEqualTo("reverted 0/7");

        timeline.later("revert", "--no-edit", "HEAD");
        assertThat(code(session)).isEqualTo("alive 7/7");

        timeline.type("Retry.java", CACHE);
        timeline.commit("Rewrite");
        assertThat(code(session)).isEqualTo("replaced 0/7");
    }

    @Test
    void aRevertIsKnownWithoutItsMessage() {
        int session = agentWrites("Retry.java", RETRY);
        timeline.commit("Retry");
        repository.git("rm", "--quiet", "Retry.java");
        timeline.commit("Take it out again");

        assertThat(code(session)).isEqualTo("reverted 0/7");
    }

    @Test
    void uncommittedWorkIsInProgressUntilItIsDropped() {
        agentWrites("Cache.java", CACHE);
        timeline.commit("Cache");
        int session = agentWrites("Retry.java", RETRY);
        assertThat(code(session)).isEqualTo("in-progress 0/7");

        repository.git("clean", "--force", "--quiet");
        assertThat(code(session)).isEqualTo("abandoned 0/7");
    }

    @Test
    void workInAnotherWorktreeOrBranchIsInProgressUntilThatIsDeleted() {
        Path main = repository.folder;
        Path other = repository.root.resolve("other");
        repository.git("worktree", "add", "--quiet", "-b", "topic", other.toString());
        repository.folder = other;
        int session = agentWrites("Retry.java", RETRY);
        repository.folder = main;
        assertThat(code(session)).isEqualTo("in-progress 0/7");

        repository.folder = other;
        timeline.commit("Retry");
        assertThat(code(session)).isEqualTo("alive 7/7");
        repository.folder = main;
        repository.git("worktree", "remove", other.toString());
        assertThat(code(session)).isEqualTo("in-progress 0/7");

        repository.git("branch", "-D", "topic");
        assertThat(code(session)).isEqualTo("abandoned 0/7");
    }

    @Test
    void aSessionThatWroteNothingHasNoCode() {
        assertThat(footprint(session()).code()).isNull();
    }

    private Footprint footprint(int session) {
        return counter.footprints(open(), links(), List.of(familyOf(session))).getFirst();
    }

    private String code(int session) {
        CodeStatus code = footprint(session).code();
        return code.state().label() + " " + code.alive() + "/" + code.written();
    }
}
