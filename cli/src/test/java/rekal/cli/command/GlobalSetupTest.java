package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.cli.InRepository;
import rekal.cli.McpClient;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** What {@code init --global} and {@code clean --global} say, and what the other commands make of them. */
class GlobalSetupTest extends InRepository {
    private List<String> registered() {
        return repository.json("status").get("agents").items().stream()
                .filter(agent -> agent.get("registered").isTrue())
                .map(agent -> agent.text("source"))
                .toList();
    }

    @Test
    void itNeedsNoRepositoryAndChangesNone() {
        Path untouched = repository.newRepository(repository.root.resolve("untouched"));
        List<String> before = Sandbox.describeFilesIn(untouched);

        repository.folder = untouched;
        Output inside =
                repository.rekal("init", "--agent", "claude", "--global").succeeded();
        repository.folder = repository.root;
        Output outside =
                repository.rekal("init", "--agent", "codex", "--global").succeeded();

        assertThat(inside.out()).contains("For claude-code", ".claude.json", "'rekal init'");
        assertThat(outside.out()).contains("config.toml", "/hooks").doesNotContain("hidden from git");
        assertThat(Sandbox.describeFilesIn(untouched)).isEqualTo(before);
        assertThat(repository.rekal("clean", "--global").succeeded().out()).contains(".claude.json", "config.toml");
        assertThat(repository.rekal("clean", "--global").succeeded().out()).startsWith("No agent is set up");
    }

    @Test
    void statusAndInitKnowOfItUntilItIsTakenOut() {
        repository.claude().human("Why is the cache so small?");
        repository.rekal("init", "--agent", "claude-code", "--global").succeeded();

        assertThat(repository.rekal("init").succeeded().out()).doesNotContain("--agent");
        repository.rekal("init", "--yes").succeeded();
        assertThat(repository.git("status", "--porcelain", "--ignored")).isEmpty();
        assertThat(registered()).containsExactly("claude-code");

        repository.rekal("clean", "--global").succeeded();

        assertThat(registered()).isEmpty();
        assertThat(repository.rekal("init").succeeded().out()).contains("--agent claude-code");
    }

    @Test
    void cleaningARepositoryLeavesItInPlaceButSilentThere() {
        repository.rekal("init", "--agent", "claude-code", "--global").succeeded();

        repository.rekal("clean").succeeded();

        assertThat(repository.home.resolve(".claude/settings.json")).content().contains("hook --agent");
        assertThat(repository.store().resolve("hook")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({
        "init --global, needs --agent",
        "init --global --agent codex --shared, not both",
        "init --global --agent codex --notes, for one repository",
        "init --global --agent codex --restore 01, for one repository",
        "init --global --agent cursor, in each repository",
        "init --global --agent aider, cannot be set up",
        "clean --global --purge, deletes no conversations",
        "clean --global --copy 01, deletes no conversations"
    })
    void whatDoesNotGoWithItIsRefused(String line, String reason) {
        Output output = repository.rekal(line.split(" "));

        assertThat(output.exitCode()).isEqualTo(2);
        assertThat(output.err()).contains(reason);
        assertThat(repository.home.resolve(".codex")).doesNotExist();
    }

    @Test
    void whereRekalIsNotSetUpTheServerOnlySaysHowToSetItUp() {
        repository.folder = repository.root;
        String requests = """
                {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
                {"jsonrpc":"2.0","id":2,"method":"tools/list"}
                {"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"how_to_set_up"}}
                """;

        List<Json> answers = repository
                .answering(requests, "mcp", "--not-set-up")
                .succeeded()
                .out()
                .lines()
                .map(JsonText::parse)
                .toList();

        assertThat(answers.get(0).get("result").text("instructions")).contains("'rekal init'");
        assertThat(answers.get(1).get("result").get("tools").items())
                .map(tool -> tool.text("name"))
                .containsExactly("how_to_set_up");
        assertThat(McpClient.text(answers.get(2))).contains("'rekal init'");
    }
}
