package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.engine.InEngineRepository;
import rekal.search.Filters;
import rekal.search.Mode;
import rekal.search.SearchRequest;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Jsons;

class CheckpointerTest extends InEngineRepository {
    private static final String FILES =
            "SELECT change_type, file_path FROM files_touched JOIN checkpoints ON id = checkpoint_id WHERE git_sha = '%s' ORDER BY 2";

    @Test
    void recordsTheCommitItsFilesAndTheTurnsItAdded() {
        ClaudeTranscript session = repository.claude().human("one").assistant("two");
        String root = repository.commit("with space/é.txt");
        assertThat(repository.rows(FILES.formatted(root))).containsExactly("A|with space/é.txt");
        session.human("three");
        repository.git("mv", "with space/é.txt", "b.txt");
        String rename = repository.commit("c.txt");

        assertThat(repository.rows(FILES.formatted(rename)))
                .containsExactly("R|b.txt", "A|c.txt", "R|with space/é.txt");
        assertThat(
                        repository.rows(
                                "SELECT git_sha, git_branch, user_email, first_turn, last_turn FROM checkpoints JOIN checkpoint_sessions ON id = checkpoint_id ORDER BY ts"))
                .containsExactly(root + "|main|dev@example.com|0|1", rename + "|main|dev@example.com|2|2");
    }

    @Test
    void severalQueuedCommitsShareTheTurnsByTime() throws InterruptedException {
        ClaudeTranscript session = repository.claude();
        List<String> expected = new ArrayList<>();
        for (int turn = 0; turn < 3; turn++) {
            Thread.sleep(20);
            session.time = Instant.now();
            session.human("turn " + turn);
            Thread.sleep(20);
            expected.add(repository.commit("a.txt") + "|" + turn + "|" + (turn == 2 ? 3 : turn));
        }
        session.time = Instant.now().plusSeconds(60);
        session.human("later than all");

        assertThat(
                        repository.rows(
                                "SELECT git_sha, first_turn, last_turn FROM checkpoints JOIN checkpoint_sessions ON id = checkpoint_id ORDER BY ts"))
                .isEqualTo(expected);
        assertThat(repository.rows("SELECT count(*) FROM batches")).containsExactly("1");
    }

    @Test
    void capturesAtAMergeAnAmendARebaseAndADetachedHead() {
        ClaudeTranscript session = repository.claude();
        repository.commit("base.txt");
        repository.git("checkout", "--quiet", "-b", "topic");
        repository.commit("topic.txt");
        repository.git("checkout", "--quiet", "main");
        repository.commit("main.txt");
        repository.checkpoint();

        for (String[] step : List.of(
                new String[] {"merge --quiet --no-edit topic", "main", "A|topic.txt"},
                new String[] {"commit --quiet --amend -m Amended", "main", "A|topic.txt"},
                new String[] {"rebase --quiet main~1 topic", "null", "A|topic.txt"})) {
            session.human(step[0]);
            repository.git(step[0].split(" "));
            String sha = repository.git("rev-parse", "HEAD");
            assertThat(repository.rows(FILES.formatted(sha))).containsExactly(step[2]);
            assertThat(repository.rows("SELECT git_branch FROM checkpoints WHERE git_sha = '" + sha + "'"))
                    .containsExactly(step[1]);
        }
        repository.git("checkout", "--quiet", "--detach");
        session.human("detached");
        assertThat(repository.capturedAt(repository.commit("loose.txt"))).containsExactly(session.id);
    }

    @Test
    void aLinkedWorktreeSharesTheStoreEvenIfItIsGoneBeforeTheCapture() {
        Path main = repository.folder;
        repository.commit("a.txt");
        repository.git("worktree", "add", "--quiet", "-b", "side", "../side tree");
        repository.folder = repository.root.resolve("side tree");
        repository.claude().human("on the side").edit(repository.folder.resolve("src/b.txt"), "b");

        String sha = repository.commit("src/b.txt");
        repository.folder = main;
        repository.git("worktree", "remove", "../side tree");

        Filters inFile = new Filters("src/b.txt", null, null, null, null, null, null, null, null, null);
        assertThat(repository
                        .search(new SearchRequest("", Mode.KEYWORD, 5, inFile))
                        .hits())
                .hasSize(1);
        assertThat(repository.problems()).isEmpty();
        assertThat(repository.rows("SELECT count(*) FROM checkpoints")).containsExactly("1");
        assertThat(repository.git("rev-parse", "side")).isEqualTo(sha);
    }

    @Test
    void aSubmoduleHasItsOwnStore() {
        Path outer = repository.folder;
        repository.folder = repository.newRepository(repository.root.resolve("library"));
        repository.commit("lib.txt");
        repository.folder = outer;
        repository.git("submodule", "--quiet", "add", "../library", "lib");
        repository.claude().human("outer");
        repository.folder = outer.resolve("lib");
        repository.init();
        repository.claude().human("inner");

        assertThat(repository.rows(FILES.formatted(repository.commit("new.txt"))))
                .containsExactly("A|new.txt");
        assertThat(repository.capturedTurns()).containsExactly("human|inner");
        repository.folder = outer;
        assertThat(repository.capturedTurns()).containsExactly("human|outer");
    }

    @Test
    void worksWithSha256PackedRefsAndAnOddFolderName() {
        repository.folder = repository.newRepository(repository.root.resolve("it's; a=b $x"), "--object-format=sha256");
        repository.init();
        repository.claude().human("long hashes");
        String sha = repository.commit("a.txt");
        repository.git("pack-refs", "--all");

        assertThat(sha).hasSize(64);
        assertThat(repository.rows(FILES.formatted(sha))).containsExactly("A|a.txt");
        assertThat(repository.capturedAt(sha)).hasSize(1);
    }

    @Test
    void noStoredFieldHoldsASecretOrTheHomeFolder() {
        String key = "ghp_" + "q7Zx4Lm9Rt2Vb8Nc5Kd1Wp6Hs3Jf0GyAe7Uo";
        repository.git("config", "rekal.redact", "CUST-\\d+");
        repository.git("checkout", "--quiet", "-b", "fix/" + key);
        ClaudeTranscript session = repository.claude();
        session.common.put("gitBranch", "fix/" + key);
        session.human("use " + key + " for CUST-42 in " + repository.home + "/x")
                .assistant(key)
                .line(Jsons.object("type", "ai-title", "aiTitle", key))
                .edit(repository.home.resolve(key), key)
                .shell("x".repeat(185) + " " + key, "")
                .shell("git commit -m " + key, "[main 1a2b3c4] " + key);
        session.result(session.call("Bash", "command", "env"), "bad " + key, true)
                .queue("enqueue", "pending " + key)
                .call("Bash", "command", "git commit -qm " + key);
        repository.commit(key + ".txt");

        assertThat(repository.everythingStored())
                .contains("use [REDACTED] for [REDACTED] in ~/x", "pending [REDACTED]")
                .doesNotContain("ghp_", "CUST-42", repository.home.toString());
        assertThat(repository.found(key)).isEmpty();
    }
}
