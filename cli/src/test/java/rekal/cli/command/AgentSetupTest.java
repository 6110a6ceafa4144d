package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.cli.InRepository;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** What {@code init --agent} asks and says, and which repository the entries that it wrote serve. */
class AgentSetupTest extends InRepository {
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

    private Json read(Path file) {
        return JsonText.parse(Sandbox.read(file));
    }

    @Test
    void aTrackedFileChangesOnlyWithShared() {
        repository.commitText(".mcp.json", "{\"mcpServers\": {\"theirs\": {}}}\n");
        repository.commitText(".cursor/mcp.json", "{\"a\": 1}\n");
        Path user = Sandbox.write(repository.home.resolve(".claude.json"), "{\"theme\": \"dark\"}");

        assertThat(repository
                        .rekal("init", "--agent", "claude-code,cursor")
                        .succeeded()
                        .err())
                .contains(".cursor/mcp.json is tracked");
        assertThat(repository.git("status", "--porcelain")).isEmpty();
        assertThat(read(user)
                        .get("projects")
                        .get(repository.folder.toString())
                        .get("mcpServers")
                        .get("rekal")
                        .isPresent())
                .isTrue();

        repository.rekal("init", "--agent", "claude-code", "--shared").succeeded();
        assertThat(repository.git("status", "--porcelain", "-uall").lines())
                .containsExactly("M .mcp.json", "?? .claude/settings.json", "?? .claude/skills/rekal/SKILL.md");
        assertThat(repository.folder.resolve(".mcp.json"))
                .content()
                .contains("\"command\":\"rekal\"", "theirs")
                .doesNotContain(repository.root.toString());
        assertThat(user).hasContent("{\"theme\": \"dark\"}");

        repository.rekal("clean").succeeded();
        assertThat(repository.git("status", "--porcelain", "--ignored")).isEmpty();
    }

    @Test
    void aDamagedFileIsLeftAloneAndPlainInitOnlyOffers() {
        repository.claude().human("hello");
        assertThat(repository.rekal("init").out()).contains("rekal init --agent claude-code");
        assertThat(repository.folder.resolve(".claude")).doesNotExist();
        Path damaged = Sandbox.write(repository.folder.resolve(".mcp.json"), "{\"mcpServers\": ");

        repository.variables.put("REKAL_TERMINAL", "in err");
        assertThat(repository.answering("y\n", "init").succeeded().err())
                .contains(".mcp.json was left as it is: it is not valid JSON");
        assertThat(damaged).hasContent("{\"mcpServers\": ");
        assertThat(repository.folder.resolve(".claude/skills/rekal/SKILL.md")).exists();
        assertThat(repository.rekal("init", "--agent", "emacs").err()).contains("one of claude-code");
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
    @Tag("long")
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
    @Tag("long")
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
