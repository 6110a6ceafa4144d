package rekal.engine.agents;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.engine.InEngineRepository;
import rekal.testkit.Sandbox;

class RegistrarTest extends InEngineRepository {
    private static final String[] ALL = {
        "claude-code", "codex", "gemini-cli", "copilot-cli", "cursor", "opencode", "kiro"
    };

    private Path file(String name) {
        return repository.folder.resolve(name);
    }

    private Map<Path, String> contents(Path root) {
        return Sandbox.filesIn(root).stream()
                .filter(file -> !file.startsWith(root.resolve(".git")))
                .collect(Collectors.toMap(file -> file, Sandbox::read));
    }

    private Json read(Path file) {
        return JsonText.parse(Sandbox.read(file));
    }

    @Test
    @Tag("long")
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

        repository.initFor(ALL);
        Map<Path, String> after = contents(root);
        repository.initFor(ALL);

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

        repository.clean();
        assertThat(contents(root)).isEqualTo(before);
        assertThat(repository.git("status", "--porcelain", "-uall")).isEqualTo(status);
        assertThat(SafeFiles.list(other)).containsExactly(other.resolve(".git"), other.resolve("a.txt"));
    }

    @Test
    void whatTheUserAddedToRekalsEntriesStays() {
        repository.initFor("claude-code", "codex");
        Path settings = repository.folder.resolve(".claude/settings.local.json");
        Path servers = repository.folder.resolve(".mcp.json");
        Path toml = repository.folder.resolve(".codex/config.toml");
        Sandbox.write(settings, Sandbox.read(settings).replace("60}]", "60},{\"command\":\"mine\"}]"));
        Sandbox.write(servers, Sandbox.read(servers).replace("\"args\"", "\"env\":{},\"args\""));
        Sandbox.append(toml, "\n# slow\nstartup_timeout_sec = 30\n");
        List<String> own = List.of(Sandbox.read(servers), Sandbox.read(toml).replaceFirst("mcp_optional.*\n", ""));

        assertThat(String.join("\n", repository.initFor("claude-code", "codex")))
                .contains("of your own", "in another way");
        repository.clean();

        assertThat(List.of(Sandbox.read(servers), Sandbox.read(toml))).isEqualTo(own);
        assertThat(read(settings).get("hooks").fields())
                .hasSize(6)
                .allSatisfy((_, groups) -> assertThat(
                                groups.items().getFirst().get("hooks").toString())
                        .isEqualTo("[{\"command\":\"mine\"}]"));
    }

    @Test
    void theServerStartsFromANestedRepository() {
        Sandbox.script(repository.root.resolve("launcher"), "#!/bin/sh\n[ \"$1\" != mcp ] || echo \"$PWD\"\n");
        repository.initFor("claude-code");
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
    @Tag("long")
    void aCopyStartsItsOwnServerAndCleansOnlyItsOwnFiles() {
        Sandbox.script(repository.root.resolve("launcher"), "#!/bin/sh\n[ \"$1\" != mcp ] || echo \"$PWD $*\"\n");
        repository.git("config", "core.hooksPath", ".githooks");
        repository.initFor(ALL);
        Path hook = file(".githooks/reference-transaction");
        repository.run("cp", "-a", repository.folder.toString(), "../copy").succeeded();
        repository.folder = repository.root.resolve("copy");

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
        repository.clean();
        assertThat(hook).exists();
    }
}
