package rekal.cli.command;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import rekal.cli.InRepository;
import rekal.cli.TestRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Timeline;

/** A repository with a bare remote, in which an agent has written one commit that is pushed. */
abstract class WithRemote extends InRepository {
    Path remote;
    ClaudeTranscript session;

    @BeforeEach
    void pushOneCommit() {
        Timeline timeline = new Timeline(repository);
        session = timeline.next(timeline.agentWrites("Retry.java", Timeline.RETRY))
                .assistant("It retries twelve times, because that spans a day.");
        timeline.commit("Retry");
        remote = repository.newRepository(repository.root.resolve("remote.git"), "--bare");
        repository.git("remote", "add", "origin", remote.toString());
        repository.git("push", "--quiet", "--set-upstream", "origin", "main");
    }

    /** Changes a sandbox to a new clone of the remote. */
    void cloneInto(TestRepository sandbox, String name) {
        sandbox.folder = sandbox.root;
        sandbox.git("clone", "--quiet", remote.toString(), name);
        sandbox.folder = sandbox.root.resolve(name);
    }
}
