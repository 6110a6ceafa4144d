package rekal.engine.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.engine.InEngineRepository;
import rekal.testkit.Sandbox;

/** rekal hides from git only what is its own. */
class ExcludesTest extends InEngineRepository {
    private static final String MINE = "{\"mcpServers\": {\"mine\": {\"command\": \"x\"}}}\n";

    private Path file(String name) {
        return repository.folder.resolve(name);
    }

    private List<String> seenByGit() {
        return repository
                .git("ls-files", "--others", "--exclude-standard")
                .lines()
                .toList();
    }

    @Test
    void aNameThatABranchHasIsNotHidden() {
        repository.commit("a.txt");
        repository.git("switch", "--quiet", "--create", "team");
        repository.commitText(".mcp.json", "{}\n");
        repository.git("switch", "--quiet", "main");
        repository.initFor("claude-code");
        Sandbox.write(file(".mcp.json"), MINE);

        for (String command : List.of("checkout", "rebase", "cherry-pick")) {
            assertThat(repository.run("git", command, "team").err()).contains("would be overwritten");
        }
        assertThat(file(".mcp.json")).hasContent(MINE);
    }

    @Test
    void aFetchShowsANameThatItBringsAndACommitShowsAnEditedFile() {
        Path own = repository.folder;
        Path team = repository.newRepository(repository.root.resolve("team"));
        repository.folder = team;
        repository.commit("a.txt");
        repository.git("switch", "--quiet", "--create", "team");
        repository.commitText(".mcp.json", "{}\n");
        repository.folder = own;
        repository.git("remote", "add", "origin", team.toString());
        Path asked = Sandbox.write(repository.root.resolve("asked"), "");
        Sandbox.script(
                repository.root.resolve("launcher"), "#!/bin/sh\n[ \"$1\" != status ] || echo >> " + asked + "\n");
        repository.git("config", "core.hooksPath", ".githooks");
        repository.initFor("claude-code");
        repository.commit("b.txt");
        repository.git("fetch", "--quiet", "origin", "main");
        assertThat(asked).isEmptyFile();

        repository.git("fetch", "--quiet");
        assertThat(Sandbox.read(asked)).hasSize(1);
        assertThat(repository.problems()).isEmpty();
        assertThat(seenByGit()).containsExactly(".mcp.json");

        Path skill = file(".claude/skills/rekal/SKILL.md");
        assertThat(skill.toFile().setLastModified(Instant.now().plusSeconds(5).toEpochMilli()))
                .isTrue();
        repository.commit("c.txt");
        assertThat(Sandbox.read(asked)).hasSize(2);
    }

    @Test
    void aFileOfTheSameNameInAnotherWorktreeIsNotHidden() {
        repository.commit("a.txt");
        Path other = repository.root.resolve("other");
        repository.git("worktree", "add", "--quiet", other.toString());
        Sandbox.write(other.resolve(".mcp.json"), MINE);

        repository.initFor("claude-code");

        repository.folder = other;
        assertThat(seenByGit()).containsExactly(".mcp.json");
    }
}
