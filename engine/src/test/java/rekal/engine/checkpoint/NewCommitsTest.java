package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rekal.capture.store.SafeFiles;
import rekal.engine.InEngineRepository;
import rekal.testkit.transcripts.Fixtures;

/** A new commit of the user's is captured whatever made it, and no other is. */
class NewCommitsTest extends InEngineRepository {
    private static final String NEW = "c=$(git commit-tree -p HEAD -m $$ HEAD^{tree}) && ";

    private String sh(String script) {
        return repository.run("sh", "-ec", script).succeeded().out().strip();
    }

    private void prepare(boolean hooks, boolean reflog) {
        Path remote = repository.newRepository(repository.root.resolve("remote.git"), "--bare");
        repository.git("remote", "add", "origin", remote.toString());
        repository.git("config", "core.logAllRefUpdates", String.valueOf(reflog));
        if (!hooks) {
            SafeFiles.delete(repository.folder.resolve(".git/hooks"));
        }
        repository.commit("a.txt");
        sh("git push -qu origin main; git clone -q ../remote.git ../theirs");
        repository.captureQueued();
    }

    @Test
    void theCommittersVariablesCountThoughALookFoundTheCommitBeforeItsHookRan() {
        prepare(true, true);
        Path folder = repository.root.resolve("sessions");
        new Fixtures(folder, repository.folder).write("1_p.jsonl", """
                {'type':'session','id':'p','cwd':'$ROOT'}
                {'type':'message','message':{'role':'user','content':'Cap it'}}
                """);
        sh("git -c core.hooksPath=/dev/null commit -q --amend -m again");
        new UnreportedCommits(repository.open()).queue();

        repository.variables.put("PI_CODING_AGENT_SESSION_DIR", folder.toString());
        sh("sh .git/rekal/hook post-commit");
        repository.variables.remove("PI_CODING_AGENT_SESSION_DIR");
        repository.captureQueued();

        assertThat(repository.rows("SELECT content FROM turns")).containsExactly("Cap it");
        assertThat(repository.rows("FROM checkpoints")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"false, true", "false, false", "true, true"})
    @Tag("long")
    void theUsersCommitsAreCaptured(boolean hooks, boolean reflog) {
        prepare(hooks, reflog);
        sh("cd ../theirs; echo b >b; git add b; git commit -qm b; git format-patch -1 --stdout >../patch");
        for (String script : List.of(
                NEW + "git update-ref --no-deref -m 'export from jj' HEAD $c; git checkout -qB main",
                NEW + "git update-ref HEAD $c",
                NEW + "git update-ref refs/heads/not/checked-out $c",
                NEW + "git reset -q --hard $c; git tag v1; git push -q",
                "export GIT_COMMITTER_DATE='2020-01-01T00:00Z'; " + NEW + "git merge -q $c",
                "git checkout -q --detach; git am -q ../patch; c=$(git rev-parse HEAD)")) {
            String commit = sh(script + "; echo $c");
            String session = repository.claude().human("made " + commit).id;
            assertThat(repository.capturedAt(commit)).as(script).containsExactly(session);
        }
    }

    @ParameterizedTest
    @CsvSource({"true, true, dev@example.com", "false, true, mate@example.com", "true, false, mate@example.com"})
    @Tag("long")
    void commitsThatArriveAreNot(boolean hooks, boolean reflog, String theirAddress) {
        prepare(hooks, reflog);
        repository.claude().human("not committed yet");
        for (String script : List.of(
                "git pull -q",
                "git pull -q --rebase",
                "git pull -q \"file://$PWD/../theirs\" main",
                "git fetch -q; git reset -q --hard origin/main",
                "git fetch -q origin main:review",
                "git fetch -q; git checkout -q origin/main",
                "echo more >>a.txt; git stash -q; git stash pop -q; git gc -q")) {
            sh("cd ../theirs; git -c user.email=" + theirAddress + " commit -q --allow-empty -m $$; git push -q");
            sh(script);
            assertThat(repository.rows("SELECT count(*) FROM turns")).as(script).containsExactly("0");
        }
    }
}
