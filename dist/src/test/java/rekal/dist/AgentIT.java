package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** What only the installed program can show: its libraries, and the commands that it writes into agents' settings. */
class AgentIT {
    @TempDir
    Path directory;

    @Test
    void aLaterWorktreeGetsAHookThatCapturesAndAServerThatAnswers() throws Exception {
        try (Installed sandbox = new Installed(directory, "repo")) {
            sandbox.commit("a.txt");
            sandbox.rekal("init", "--agent", "claude-code").succeeded();
            Path later = sandbox.root.resolve("later");
            sandbox.git("worktree", "add", "--quiet", later.toString());
            Path kiro = Files.createDirectories(sandbox.home.resolve(".local/share/kiro-cli"))
                    .resolve("data.sqlite3");
            try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + kiro);
                    Statement statement = database.createStatement()) {
                statement.execute(
                        "CREATE TABLE conversations_v2 AS SELECT '" + later
                                + "' AS key, 'k' AS conversation_id, 1 AS created_at, 1 AS updated_at,"
                                + " '{\"history\":[{\"user\":{\"content\":{\"Prompt\":{\"prompt\":\"feed the pelican\"}}}}]}' AS value");
            }
            Json hook = JsonText.parse(Sandbox.read(later.resolve(".claude/settings.local.json")))
                    .get("hooks")
                    .get("SessionEnd")
                    .items()
                    .getFirst()
                    .get("hooks")
                    .items()
                    .getFirst();
            Json server = JsonText.parse(Sandbox.read(later.resolve(".mcp.json")))
                    .get("mcpServers")
                    .get("rekal");
            Path requests = Sandbox.write(sandbox.root.resolve("requests"), """
                    {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
                    {"jsonrpc":"2.0","method":"notifications/initialized"}
                    {"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"search","arguments":{"query":"pelican"}}}
                    """);

            sandbox.run(later, List.of("sh", "-c", hook.text("command"))).succeeded();
            Output answers = sandbox.run(
                    sandbox.home,
                    Stream.concat(
                                    Stream.of(
                                            "sh",
                                            "-c",
                                            "exec \"$@\" <\"$0\"",
                                            requests.toString(),
                                            server.text("command")),
                                    server.get("args").texts().stream())
                            .toList());

            assertThat(answers.succeeded().out()).hasLineCount(2).contains("human: feed the pelican");
            assertThat(answers.err()).isEmpty();
            assertThat(sandbox.run(later, List.of("git", "status", "--porcelain"))
                            .out())
                    .isEmpty();
        }
    }
}
