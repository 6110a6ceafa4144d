package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** rekal hides only what is its own, and its entries belong to whichever repository they lie in. */
class UsersFilesTest extends InRepository {
    private static final String ALL = "claude,codex,gemini,copilot,cursor,opencode,kiro";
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

    /** As release 0.1 wrote it. */
    private static String earlierEntry(Path root) {
        return "{\"mcpServers\": {\"rekal\": {\"command\":\"/bin/rekal\",\"args\":[\"mcp\",\"--repo\",\"" + root
                + "\"]}}}\n";
    }

    private void copyRepository() {
        Path copy = repository.root.resolve("copy");
        repository
                .run("cp", "-a", repository.folder.toString(), copy.toString())
                .succeeded();
        repository.folder = copy;
    }

    @Test
    void aMergeDoesNotOverwriteTheUsersOwnFile() {
        repository.commit("a.txt");
        repository.git("switch", "--quiet", "--create", "theirs");
        repository.commitText(".mcp.json", "{}\n");
        repository.git("switch", "--quiet", "main");
        Sandbox.write(file(".mcp.json"), MINE);
        Sandbox.write(file(".cursor/mcp.json"), "{}\n");

        Output init = repository.rekal("init", "--agent", "claude,cursor").succeeded();

        assertThat(init.out()).doesNotContain("hidden");
        assertThat(seenByGit()).containsExactly(".cursor/mcp.json", ".mcp.json");
        assertThat(repository.run("git", "merge", "theirs").err()).contains("would be overwritten");
        assertThat(file(".mcp.json")).content().contains("mine").doesNotContain(repository.root.toString());
    }

    @Test
    void aNameThatABranchHasIsNotHidden() {
        repository.commit("a.txt");
        repository.git("switch", "--quiet", "--create", "team");
        repository.commitText(".mcp.json", "{}\n");
        repository.git("switch", "--quiet", "main");
        repository.rekal("init", "--agent", "claude").succeeded();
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
        repository.rekal("init", "--agent", "claude").succeeded();
        repository.commit("b.txt");
        repository.git("fetch", "--quiet", "origin", "main");
        assertThat(asked).isEmptyFile();

        repository.git("fetch", "--quiet");
        assertThat(Sandbox.read(asked)).hasSize(1);
        repository.rekal("status");
        assertThat(seenByGit()).containsExactly(".mcp.json");

        Path skill = file(".claude/skills/rekal/SKILL.md");
        assertThat(skill.toFile().setLastModified(Instant.now().plusSeconds(5).toEpochMilli()))
                .isTrue();
        repository.commit("c.txt");
        assertThat(Sandbox.read(asked)).hasSize(2);
    }

    @Test
    void theServerStartsFromANestedRepository() {
        Sandbox.script(repository.root.resolve("launcher"), "#!/bin/sh\n[ \"$1\" != mcp ] || echo \"$PWD\"\n");
        repository.rekal("init", "--agent", "claude").succeeded();
        Json server = JsonText.parse(Sandbox.read(file(".mcp.json")))
                .get("mcpServers")
                .get("rekal");
        List<String> command = Stream.concat(Stream.of(server.text("command")), server.get("args").texts().stream())
                .toList();

        assertThat(repository
                        .run(repository.newRepository(file("vendor/lib")), command)
                        .out())
                .startsWith(repository.folder.toString())
                .doesNotContain("vendor/lib");
        assertThat(repository.run(repository.home, command).err()).contains("rekal init");
    }

    @Test
    void aFileIsShownAgainOnceItHasSomethingOfTheUsers() {
        repository.commit("a.txt");
        repository.git("config", "core.hooksPath", ".githooks");
        assertThat(repository.rekal("init", "--agent", ALL).out()).contains("hidden from git");
        assertThat(seenByGit()).isEmpty();
        String skill = ".claude/skills/rekal/SKILL.md";
        String plugin = ".opencode/plugins/rekal.js";
        String hook = ".githooks/reference-transaction";
        List<String> added = List.of(skill, plugin, hook, ".codex/config.toml");
        added.forEach(name -> Sandbox.append(file(name), "# mine\n"));
        Sandbox.write(file(".mcp.json"), MINE);

        repository.rekal("status");

        List<String> all = Stream.concat(added.stream(), Stream.of(".mcp.json")).toList();
        assertThat(seenByGit()).containsExactlyInAnyOrderElementsOf(all);
        assertThat(file(".mcp.json")).hasContent(MINE);
        repository.rekal("init", "--agent", ALL).succeeded();
        assertThat(seenByGit()).containsExactlyInAnyOrderElementsOf(all);
        repository.rekal("clean").succeeded();
        assertThat(all).allSatisfy(name -> assertThat(file(name)).content().contains("mine"));
    }

    @Test
    void aFileOfTheSameNameInAnotherWorktreeIsNotHidden() {
        repository.commit("a.txt");
        Path other = repository.root.resolve("other");
        repository.git("worktree", "add", "--quiet", other.toString());
        Sandbox.write(other.resolve(".mcp.json"), MINE);

        repository.rekal("init", "--agent", "claude").succeeded();

        repository.folder = other;
        assertThat(seenByGit()).containsExactly(".mcp.json");
    }

    @Test
    void initSaysWhatGitSeesAndNothingStagedNamesThisMachine() {
        repository.commitText(".gitignore", "!*.json\n");

        Output init = repository.rekal("init", "--agent", ALL).succeeded();

        assertThat(init.out()).doesNotContain("hidden from git");
        assertThat(seenByGit())
                .isNotEmpty()
                .allSatisfy(name -> assertThat(init.err()).contains("git sees " + name));
        repository.git("add", "--all", "--force");
        assertThat(repository.git("diff", "--cached")).doesNotContain(repository.root.toString());
    }

    @Test
    void aCopyStartsItsOwnServerAndCleansOnlyItsOwnFiles() {
        Sandbox.script(repository.root.resolve("launcher"), "#!/bin/sh\n[ \"$1\" != mcp ] || echo \"$PWD $*\"\n");
        repository.git("config", "core.hooksPath", ".githooks");
        repository.rekal("init", "--agent", ALL).succeeded();
        Path hook = file(".githooks/reference-transaction");
        copyRepository();

        for (String name :
                List.of(".mcp.json", ".gemini/settings.json", ".cursor/mcp.json", ".kiro/settings/mcp.json")) {
            Json server =
                    JsonText.parse(Sandbox.read(file(name))).get("mcpServers").get("rekal");
            assertThat(repository
                            .run(
                                    server.text("command"),
                                    server.get("args").texts().toArray(String[]::new))
                            .out())
                    .isEqualTo(repository.folder + " mcp\n");
        }
        repository.rekal("clean").succeeded();
        assertThat(hook).exists();
    }

    @Test
    void anEarlierReleasesEntryInACopyServesTheCopyAndIsRewritten() {
        repository.rekal("init", "--agent", "claude").succeeded();
        Path original = repository.folder;
        Sandbox.write(file(".mcp.json"), earlierEntry(original));
        copyRepository();

        assertThat(servedFor(original)).isEqualTo(repository.folder.toString());
        repository.rekal("status");
        assertThat(file(".mcp.json")).content().contains("rekal").doesNotContain(original.toString());

        Sandbox.write(file(".mcp.json"), earlierEntry(original).replace("\"rekal\":", "\"upstream\":"));
        assertThat(servedFor(original)).isEqualTo(original.toString());
    }

    /** The folder in which the server runs a tool's command. */
    private String servedFor(Path named) {
        Path served = repository.root.resolve("served");
        Sandbox.script(repository.root.resolve("launcher"), "#!/bin/sh\nprintf %s \"$PWD\" > " + served + "\n");
        repository.answering("""
                {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
                {"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"search","arguments":{"query":"x"}}}
                """, "mcp", "--repo", named.toString());
        return Sandbox.read(served);
    }
}
