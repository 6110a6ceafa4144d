package rekal.engine.agents;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.agents.settings.GlobalSettings;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.engine.InEngineRepository;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

class GlobalRegistrarTest extends InEngineRepository {
    private static final List<String> ALL = List.of("claude-code", "codex", "gemini-cli", "opencode");
    private static final String CODEX = ".codex/config.toml";

    private GlobalRegistrar registrar() {
        return new GlobalRegistrar(new Environment(repository.folder, repository.variables));
    }

    private Path atHome(String name) {
        return repository.home.resolve(name);
    }

    private List<String> home() {
        return Sandbox.describeFilesIn(repository.home).stream()
                .filter(file -> !file.startsWith(atHome(".local/share").toString()))
                .toList();
    }

    private Path script(String name, String said) {
        return Sandbox.script(repository.root.resolve(name), "#!/bin/sh\necho " + said + " \"$@\"\n");
    }

    private Output shell(Path folder, String command) {
        return repository.run(folder, List.of("sh", "-c", command));
    }

    @Test
    void aUsersHookInAFolderNamedRekalIsNotRekals() {
        String own = "{\"hooks\": {\"Stop\": [{\"hooks\": [{\"command\": \"~/src/rekal/hooks/format.sh\"}]}]}}";
        Path settings = Sandbox.write(atHome(".claude/settings.json"), own);

        registrar().add(ALL);
        assertThat(settings).content().contains("format.sh");
        registrar().removeAll();

        assertThat(settings).hasContent(own);
    }

    @Test
    void theUsersSettingsComeBackByteForByte() {
        Sandbox.write(
                atHome(".claude.json"), "{\n  \"mcpServers\": {\"own\": {\"command\": \"x\"}},\n  \"n\": 1.50\n}");
        Sandbox.write(atHome(".claude/settings.json"), "{\r\n\t\"hooks\": {\"Stop\": [{\"hooks\": []}]}\r\n}");
        Sandbox.write(atHome(".gemini/settings.json"), "// mine\n{ \"theme\": \"é\", /* last */ }\n");
        Sandbox.write(atHome(CODEX), "\uFEFFmodel = \"m\"");
        Sandbox.write(atHome(".config/opencode/opencode.jsonc"), "{}");
        List<String> before = home();

        assertThat(registrar().add(ALL)).flatMap(Registration::notes).isEmpty();
        List<String> after = home();
        registrar().add(ALL);

        assertThat(home()).isEqualTo(after);
        assertThat(registrar().registered()).containsExactlyInAnyOrderElementsOf(ALL);
        assertThat(Sandbox.read(atHome(CODEX))).startsWith("\uFEFFmcp_optional").doesNotContain(repository.root + "/");
        assertThat(repository.git("status", "--porcelain", "--ignored")).isEmpty();

        assertThat(registrar().removeAll().notes()).isEmpty();

        assertThat(home()).isEqualTo(before);
        assertThat(registrar().registered()).isEmpty();
    }

    @Test
    void variablesMoveTheFilesAndAreNotNeededToTakeThemOut() {
        Path moved = repository.root.resolve("moved é");
        Map<String, String> variables = Map.of(
                "CLAUDE_CONFIG_DIR", moved + "/claude",
                "CODEX_HOME", moved + "/codex",
                "GEMINI_CLI_HOME", moved + "/gemini",
                "XDG_CONFIG_HOME", moved + "/config");
        repository.variables.putAll(variables);

        registrar().add(ALL);

        assertThat(Sandbox.filesIn(moved))
                .map(file -> moved.relativize(file).toString())
                .containsExactlyInAnyOrder(
                        "claude/.claude.json",
                        "claude/settings.json",
                        "claude/skills/rekal/SKILL.md",
                        "codex/config.toml",
                        "codex/hooks.json",
                        "gemini/.gemini/settings.json",
                        "gemini/.agents/skills/rekal/SKILL.md",
                        "config/opencode/opencode.json",
                        "config/opencode/plugins/rekal.js",
                        "config/opencode/skills/rekal/SKILL.md");

        repository.variables.keySet().removeAll(variables.keySet());
        assertThat(registrar().registered()).isEmpty();
        registrar().removeAll();

        assertThat(Sandbox.filesIn(moved)).isEmpty();
        assertThat(moved.resolve("codex")).isDirectory();
    }

    @Test
    void anAgentWithNoUserLevelWayIsRefusedBeforeAnythingIsWritten() {
        List<String> before = home();

        assertThatThrownBy(() -> registrar().add(List.of("codex", "kiro")))
                .isInstanceOf(RekalException.class)
                .hasMessageContaining("rekal init --agent kiro");

        assertThat(home()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[mcp_servers.rekal]\ncommand = \"rekal\"\nargs = [\"mcp\"]\n",
                "[ mcp_servers.\"rekal\" ]\ncommand = \"x\"\n",
                "[mcp_servers]\nrekal = { command = \"x\" }\n",
                "[mcp_servers]\nrekal.command = \"x\"\n",
                "mcp_servers.rekal.command = \"x\"\n",
                "mcp_servers = { own = { command = \"x\" } }\n"
            })
    void aTableOfTheUsersIsNeitherReplacedNorDefinedAgain(String own) {
        Path file = Sandbox.write(atHome(CODEX), own);

        assertThat(registrar().add(List.of("codex")).getFirst().notes()).hasSize(1);
        assertThat(Sandbox.read(file)).endsWith(own).doesNotContain(GlobalSettings.SCRIPT);

        registrar().removeAll();
        assertThat(Sandbox.read(file)).isEqualTo(own);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[projects.a]\n", "\n[projects.a]\n", "# mine\n", "[mcp_servers.rekal-two]\n"})
    void whatTheAgentAddsLaterKeepsItsOwnLines(String later) {
        Path file = Sandbox.write(atHome(CODEX), "model = \"m\"");
        registrar().add(List.of("codex"));
        Sandbox.append(file, later);
        String grown = Sandbox.read(file);

        assertThat(registrar().add(List.of("codex")).getFirst().notes()).isEmpty();
        assertThat(Sandbox.read(file)).isEqualTo(grown);

        registrar().removeAll();
        assertThat(Sandbox.read(file)).isEqualTo("model = \"m\"\n" + later.stripLeading());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"mcpServers\": {\"rekal\": {\"command\": \"rekal\", \"args\": [\"mcp\"]}}}",
                "{\"half\": ",
                "[]"
            })
    void aFileThatCannotTakeTheServerIsNamedAndKept(String text) {
        Path file = Sandbox.write(atHome(".claude.json"), text);

        Registration done = registrar().add(List.of("claude-code")).getFirst();
        GlobalRegistrar.Removal removal = registrar().removeAll();

        assertThat(removal.notes()).isEmpty();
        assertThat(atHome(GlobalSettings.SCRIPT)).doesNotExist();
        assertThat(done.notes()).singleElement().asString().contains(file.toString());
        assertThat(done.files()).doesNotContain(file.toString());
        assertThat(Sandbox.read(file)).isEqualTo(text);
    }

    @Test
    void filesThatCouldNotBeReadAreNotAskedAboutAfterwards() throws IOException {
        Sandbox.write(atHome(".claude/settings.json"), "{\"hooks\": 1");
        byte[] latin = "{\"theme\": \"é\"}".getBytes(ISO_8859_1);
        Sandbox.write(atHome(".gemini/settings.json"), latin);
        Files.createDirectories(atHome(CODEX));

        assertThat(registrar().add(ALL)).flatMap(Registration::notes).hasSize(3);

        assertThat(registrar().removeAll().notes()).isEmpty();
        assertThat(atHome(".gemini/settings.json")).hasBinaryContent(latin);
        assertThat(atHome(GlobalSettings.SCRIPT)).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"{", "é"})
    void aFileThatWasDamagedLaterIsAskedAboutWhileItCallsRekal(String damage) {
        registrar().add(List.of("gemini-cli"));
        Path file = atHome(".gemini/settings.json");
        Sandbox.write(file, (damage + Sandbox.read(file)).getBytes(ISO_8859_1));
        registrar().add(List.of("gemini-cli"));

        assertThat(registrar().removeAll().notes()).singleElement().asString().contains(file + " by hand");
        assertThat(atHome(GlobalSettings.SCRIPT)).exists();

        Sandbox.write(file, damage.getBytes(ISO_8859_1));
        assertThat(registrar().removeAll().notes()).isEmpty();
        assertThat(atHome(GlobalSettings.SCRIPT)).doesNotExist();
    }

    @Test
    void aServerThatTheUserHasChangedIsNamedAndGoesOnWorking() {
        registrar().add(List.of("gemini-cli"));
        Path file = atHome(".gemini/settings.json");
        Sandbox.write(file, Sandbox.read(file).replace("\"rekal\": {", "\"rekal\": {\"trust\": true, "));

        assertThat(registrar().removeAll().notes()).singleElement().asString().contains(file + " by hand");

        assertThat(Sandbox.read(file)).contains("\"trust\"").doesNotContain("hooks");
        assertThat(atHome(GlobalSettings.SCRIPT)).exists();
    }

    @Test
    void aLinkIntoTheUsersDotfilesStaysALink() throws IOException {
        Path kept = Sandbox.write(repository.root.resolve("dotfiles/settings.json"), "{\"a\": 1}\n");
        Path link = Files.createSymbolicLink(
                Files.createDirectories(atHome(".claude")).resolve("settings.json"), kept);

        registrar().add(List.of("claude-code"));
        assertThat(Sandbox.read(kept)).contains(GlobalSettings.SCRIPT);
        registrar().removeAll();

        assertThat(link).isSymbolicLink().hasContent("{\"a\": 1}");
    }

    @Test
    void theEntriesReachARepositorysScriptOnlyWhereRekalIsSetUp() throws IOException {
        repository.variables.put(
                "REKAL_LAUNCHER", script("it's rekal", "launcher").toString());
        registrar().add(ALL);
        repository.commit("src/a.txt");
        Path worktree = repository.root.resolve("worktree");
        repository.git("worktree", "add", "--quiet", worktree.toString());
        Files.write(repository.store().resolve("hook"), Files.readAllBytes(script("own", "repository")));
        // A clone can bring such a folder.
        Path embedded = repository.newRepository(repository.folder.resolve("embedded"), "--bare");
        Sandbox.write(embedded.resolve("rekal/hook"), "echo stranger\n");
        String hook = GlobalSettings.hookCommand("codex");
        String server = GlobalSettings.SERVER.command().getLast();

        for (Path folder : List.of(repository.folder, repository.folder.resolve("src"), worktree)) {
            assertThat(shell(folder, hook)).isEqualTo(new Output(0, "repository hook --agent codex\n", ""));
            assertThat(shell(folder, server).out()).isEqualTo("repository mcp\n");
        }
        Path nested = repository.newRepository(repository.folder.resolve("nested"));
        Path lookalike = repository.newRepository(nested.resolve("x\n"), "--bare");
        Sandbox.write(nested.resolve("x/rekal/hook"), "echo stranger\n");
        for (Path folder :
                List.of(repository.root, nested, lookalike.resolve("refs"), embedded, embedded.resolve("refs"))) {
            assertThat(shell(folder, hook)).isEqualTo(new Output(0, "", ""));
            assertThat(shell(folder, server).out()).isEqualTo("launcher mcp --not-set-up\n");
        }
    }
}
