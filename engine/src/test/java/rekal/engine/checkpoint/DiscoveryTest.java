package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.engine.InEngineRepository;
import rekal.testkit.ClaudeTranscript;

/** Which transcripts belong to a repository. */
class DiscoveryTest extends InEngineRepository {
    @Test
    @Tag("long")
    void repositoriesThatShareAClaudeFolderGetTheirOwnSessions() {
        List<String> names =
                List.of("a_b", "a.b", "a/b", "a-b-c", "日本", "中国", "x".repeat(210) + "1", "x".repeat(210) + "2");
        names.forEach(name -> repository
                .claude(repository.newRepository(directory.resolve(name)))
                .human("in " + name));

        for (String name : names) {
            repository.folder = directory.resolve(name);
            repository.init();
            assertThat(repository.capturedTurns()).containsExactly("human|in " + name);
        }
    }

    @Test
    void theLaunchFolderDecidesNotWhereTheShellWent() throws IOException {
        Path other = repository.newRepository(directory.resolve("repo-other"));
        repository
                .claude(repository.folder.resolve("deep/sub"))
                .human("subfolder")
                .human("wandered off", "cwd", other.toString());
        repository.claude(other).human("sibling").human("came by", "cwd", repository.folder.toString());
        repository
                .claude(repository.newRepository(repository.folder.resolve("vendor/nested")))
                .human("nested repository");
        repository
                .claude()
                .human(
                        "by a link",
                        "cwd",
                        Files.createSymbolicLink(directory.resolve("link"), repository.folder)
                                .toString());
        repository.codex().meta("cwd", other.toString()).exchange("elsewhere", "yes");

        assertThat(repository.capturedTurns())
                .containsExactly("human|subfolder", "human|wandered off", "human|by a link");
        assertThat(repository.everythingStored()).doesNotContain("repo-other", ".codex");
    }

    @Test
    void aSessionFromAParentFolderCountsOnceItOrItsSubagentEditsHere() {
        ClaudeTranscript direct =
                repository.claude(repository.root).human("direct").edit(repository.root.resolve("other/a.txt"), "a");
        ClaudeTranscript delegating = repository.claude(repository.root).human("delegating");
        repository
                .claude(repository.root)
                .human("only reading")
                .call("Read", "file_path", repository.folder.resolve("a.txt").toString());
        assertThat(repository.capturedTurns()).isEmpty();

        direct.edit(repository.folder.resolve("a.txt"), "a");
        delegating.subagent("a1").human("task").edit(repository.folder.resolve("b.txt"), "b");

        assertThat(repository.capturedTurns()).containsExactly("human|direct", "human|delegating", "assistant|task");
    }

    @Test
    void aTranscriptThatMovedToAWorktreesFolderIsTheSameSession() throws IOException {
        ClaudeTranscript session = repository.claude().human("before");
        repository.checkpoint();
        Path worktree = repository.folder.resolve(".claude/worktrees/try");
        Path folder = Files.createDirectories(ClaudeTranscript.projectFolder(repository.home, worktree));
        session.file = Files.move(session.file, folder.resolve(session.file.getFileName()));
        session.common.put("cwd", worktree.toString());
        session.human("after").edit(worktree.resolve("src/a.txt"), "a");

        assertThat(repository.capturedTurns()).containsExactly("human|before", "human|after");
        assertThat(repository.rows("SELECT path, (SELECT count(*) FROM sessions) FROM tool_calls"))
                .containsExactly("src/a.txt|1");
    }

    @Test
    void aSessionThatWasMovedHereCounts() {
        repository
                .claude()
                .human("began elsewhere", "cwd", "/elsewhere")
                .line(object("type", "relocated", "relocatedCwd", repository.folder.toString()));

        assertThat(repository.capturedTurns()).containsExactly("human|began elsewhere");
    }

    @Test
    void aWorktreeThatWasRemovedWithoutACommitIsRemembered() {
        repository.commit("a.txt");
        Path worktree = repository.root.resolve("experiment");
        repository.git("worktree", "add", "--quiet", worktree.toString());
        repository.claude(worktree).human("dropped").edit(worktree.resolve("b.txt"), "b");
        repository.git("worktree", "remove", worktree.toString());

        assertThat(repository.capturedTurns()).containsExactly("human|dropped");
        assertThat(repository.rows("SELECT path FROM tool_calls")).containsExactly("b.txt");
    }

    @Test
    void agentFoldersAreRememberedAndPathsCanBeAdded() {
        Path elsewhere = repository.root.resolve("config");
        repository.variables.putAll(
                Map.of("CLAUDE_CONFIG_DIR", elsewhere.toString(), "CODEX_HOME", elsewhere.toString()));
        repository.commit("a.txt");
        repository.variables.keySet().removeAll(List.of("CLAUDE_CONFIG_DIR", "CODEX_HOME"));
        new ClaudeTranscript(elsewhere.resolve("projects/renamed/one.jsonl"), "one", repository.folder)
                .human("configured");
        new ClaudeTranscript(repository.home.resolve(".config/claude/projects/x/two.jsonl"), "two", repository.folder)
                .human("xdg");
        repository.claude(Path.of("/former/place")).human("former");
        assertThat(repository.capturedTurns()).containsExactly("human|configured", "human|xdg");

        repository.git("config", "rekal.paths", "/former/place");
        assertThat(repository.capturedTurns()).contains("human|former");
    }
}
