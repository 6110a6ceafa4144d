package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.capture.store.SafeFiles;
import rekal.engine.core.Engine;
import rekal.engine.share.Sharing;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** Which remote {@code push} uses, what it would send there, and what it says of a refusal. */
class PushRemoteTest extends WithRemote {
    @Test
    void aPushSaysWhereItLookedAndWhereTheBranchWent() {
        Path mine = repository.newRepository(repository.root.resolve("mine.git"), "--bare");
        repository.git("remote", "add", "mine", mine.toString());
        // So that origin lacks the agent's commit.
        repository.git("push", "--quiet", "--force", "origin", "HEAD~:main");
        repository.git("switch", "--quiet", "--create", "topic");
        repository.git("push", "--quiet", "--set-upstream", "mine", "topic");

        Output nothing = repository.rekal("push", "--yes").succeeded();

        assertThat(nothing.out()).contains("through origin");
        assertThat(nothing.err()).contains("git config rekal.remote mine");
        repository.git("config", "rekal.remote", "mine");
        assertThat(repository.json("push", "--yes").number("turns")).isEqualTo(2);
    }

    @Test
    void aRefusedPushGivesTheServersReasonAndPacksCarryTheUsersName() {
        Path hook = Sandbox.script(
                remote.resolve("hooks/pre-receive"),
                "#!/bin/sh\necho 'only branches may be pushed here' >&2\nexit 1\n");

        assertThat(repository.rekal("push", "--yes").err())
                .contains("only branches may be pushed here", "pre-receive hook declined");

        SafeFiles.delete(hook);
        repository.rekal("push", "--yes").succeeded();
        assertThat(repository.git(
                        "-C",
                        remote.toString(),
                        "for-each-ref",
                        "--format=%(authoremail) %(committername) %(committeremail)",
                        "refs/rekal"))
                .isEqualTo("<dev@example.com> Dev <dev@example.com>");
    }

    @Test
    void aFullDryRunPrintsEveryLineOfThePackAndSendsNone() {
        String shown =
                repository.rekal("push", "--dry-run", "--full").succeeded().out();

        List<String> lines = new ArrayList<>();
        try (Engine engine = Engine.open(repository.environment())) {
            new Sharing(engine).preview(lines::add, Progress.NONE);
        }
        assertThat(shown.lines()).isNotEmpty().containsExactlyElementsOf(lines);
        assertThat(repository.git("ls-remote", "origin", "refs/rekal/*")).isEmpty();
    }
}
