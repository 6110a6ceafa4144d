package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.cli.InRepository;
import rekal.testkit.Timeline;

/** A command that lacks a commit or a file says so, and does not answer as if there were nothing. */
class MissingHistoryTest extends InRepository {
    private Timeline timeline;

    @BeforeEach
    void makeTheFirstCommit() {
        timeline = new Timeline(repository);
    }

    @Test
    void whySaysThatItDoesNotKnowYetWhileItsCommitWaits() {
        timeline.agentWrites("Retry.java", Timeline.RETRY);
        timeline.commit("Retry");
        repository.git("config", "rekal.wait", "0");
        repository.git("config", "rekal.redact", "(unclosed");

        assertThat(repository.rekal("why", "HEAD").err())
                .contains("does not know yet")
                .doesNotContain("no recorded session");
    }

    @Test
    void aPartialCloneIsToldWhatToFetch() {
        timeline.agentWrites("Retry.java", Timeline.RETRY);
        timeline.commit("Retry");
        timeline.type("Retry.java", Timeline.RETRY.replace("12", "13"));
        timeline.commit("More attempts");
        repository.git("config", "uploadpack.allowFilter", "true");
        String origin = "file://" + repository.folder;

        for (String[] command :
                List.of(new String[] {"diff", "HEAD~1", "HEAD"}, new String[] {"why", "Retry.java:1"})) {
            repository.git("clone", "--quiet", "--filter=blob:none", origin, "../" + command[0]);
            repository.folder = repository.root.resolve(command[0]);
            repository.rekal("init").succeeded();
            List<String> advice = repository.rekal(command).err().lines().toList();
            assertThat(advice.getFirst()).contains("partial clone");
            repository.run("sh", "-c", advice.getLast()).succeeded();
            assertThat(repository.rekal(command).exitCode()).isLessThan(2);
        }
    }
}
