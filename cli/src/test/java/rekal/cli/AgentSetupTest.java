package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.testkit.Sandbox;

class AgentSetupTest extends InRepository {
    private static final String ALL = "claude,codex,gemini,copilot,cursor,opencode,kiro";

    private Map<Path, String> contents(Path root) {
        return Sandbox.filesIn(root).stream()
                .filter(file -> !file.startsWith(root.resolve(".git")))
                .collect(Collectors.toMap(file -> file, Sandbox::read));
    }

    private Json read(Path file) {
        return JsonText.parse(Sandbox.read(file));
    }

    @Test
    void settingsAreMergedInEveryWorktreeAndComeBackByteForByte() {
        Path root = repository.folder;
        repository.commit("a.txt");
        Path other = repository.root.resolve("other");
        repository.git("worktree", "add", "--quiet", other.toString());
        Sandbox.write(
                root.resolve(".claude/settings.local.json"),
                "{\r\n\t\"hooks\": {\"SessionEnd\": [{\"hooks\": []}]},\r\n\t\"x\": 1.50\r\n}");
        Sandbox.write(
                root.resolve(".gemini/settings.json"),
                "// mine\n{ \"mcpServers\": { \"é\": {\"command\": \"x\"}, /* last */ } }\n");
        Sandbox.write(root.resolve(".codex/config.toml"), "model = \"m\"");
        Map<Path, String> before = contents(root);
        String status = repository.git("status", "--porcelain", "-uall");

        repository.rekal("init", "--agent", ALL).succeeded();
        Map<Path, String> after = contents(root);
        repository.rekal("init", "--agent", ALL).succeeded();

        assertThat(contents(root)).isEqualTo(after);
        assertThat(repository.git("status", "--porcelain", "-uall")).isEqualTo(status);
        assertThat(read(root.resolve(".claude/settings.local.json"))
                        .get("hooks")
                        .get("SessionEnd")
                        .items())
                .hasSize(2);
        assertThat(read(other.resolve(".mcp.json"))
                        .get("mcpServers")
                        .get("rekal")
                        .text("command"))
                .isEqualTo("sh");
        assertThat(root.resolve(".codex/config.toml"))
                .content()
                .contains("\nmodel = \"m\"\n[mcp_servers.rekal]\ncommand = ");
        assertThat(other.resolve(".claude/skills/rekal/SKILL.md"))
                .content()
                .startsWith("---\nname: rekal\ndescription: ");

        repository.rekal("clean").succeeded();
        assertThat(contents(root)).isEqualTo(before);
        assertThat(repository.git("status", "--porcelain", "-uall")).isEqualTo(status);
        assertThat(SafeFiles.list(other)).containsExactly(other.resolve(".git"), other.resolve("a.txt"));
    }

    @Test
    void whatTheUserAddedToRekalsEntriesStays() {
        repository.rekal("init", "--agent", "claude,codex").succeeded();
        Path settings = repository.folder.resolve(".claude/settings.local.json");
        Path servers = repository.folder.resolve(".mcp.json");
        Path toml = repository.folder.resolve(".codex/config.toml");
        Sandbox.write(settings, Sandbox.read(settings).replace("60}]", "60},{\"command\":\"mine\"}]"));
        Sandbox.write(servers, Sandbox.read(servers).replace("\"args\"", "\"env\":{},\"args\""));
        Sandbox.append(toml, "\n# slow\nstartup_timeout_sec = 30\n");
        List<String> own = List.of(Sandbox.read(servers), Sandbox.read(toml).replaceFirst("mcp_optional.*\n", ""));

        assertThat(repository.rekal("init", "--agent", "claude,codex").err()).contains("of your own", "in another way");
        repository.rekal("clean").succeeded();

        assertThat(List.of(Sandbox.read(servers), Sandbox.read(toml))).isEqualTo(own);
        assertThat(read(settings).get("hooks").fields())
                .hasSize(6)
                .allSatisfy((_, groups) -> assertThat(
                                groups.items().getFirst().get("hooks").toString())
                        .isEqualTo("[{\"command\":\"mine\"}]"));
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
}
