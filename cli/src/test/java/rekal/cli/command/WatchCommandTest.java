package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;

class WatchCommandTest extends InRepository {
    @Test
    @Timeout(60)
    void workThatIsNeverCommittedIsKeptUntilCleanEndsTheWatch() throws Exception {
        repository.commit("a.txt");
        repository.checkpoint();
        ClaudeTranscript session = repository.claude().human("first");
        FutureTask<Output> watching = new FutureTask<>(() -> repository.rekal("watch", "--tokens", "50"));
        Thread.ofPlatform().daemon().start(watching);
        for (int turns = 1; turns <= 2; turns++) {
            while (repository.rows("FROM turns").size() < turns) {
                Thread.sleep(100);
            }
            session.assistant("word ".repeat(50));
        }
        assertThat(repository.rows("FROM checkpoints")).isEmpty();
        repository.rekal("clean").succeeded();

        assertThat(watching.get().succeeded().err()).contains("1 session(s) captured");
    }
}
