package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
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

            sandbox.run(
                            later,
                            List.of(
                                    "sh",
                                    "-c",
                                    "echo '{\"hook_event_name\":\"SessionEnd\"}' | { " + hook.text("command") + "; }"))
                    .succeeded();
            Installed.await(
                    "the hook's request is captured",
                    () -> sandbox.json("status").number("sessions") == 1);
            Output answers = sandbox.run(
                    later,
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

    @Test
    void aHookWithNoWorkerAnswersAndStartsOneForTheNext() {
        try (Installed sandbox = new Installed(directory, "repo")) {
            String error = "error: the ledger schema is missing column tenant_id";
            sandbox.variables.put("REKAL_HOOK_SECONDS", "600");
            sandbox.claude()
                    .human("Make the check pass")
                    .failing("make check", error)
                    .assistant(
                            "The check fails because the schema lacks the tenant_id column, which the loader reads before every migration.")
                    .edit(sandbox.folder.resolve("schema.sql"), "tenant_id")
                    .shell("make check", "ok");
            sandbox.rekal("init").succeeded();
            sandbox.rekal("stop");
            Path event = Sandbox.write(
                    sandbox.root.resolve("event"),
                    JsonText.write(Json.object(
                            "session_id",
                            "s",
                            "hook_event_name",
                            "PostToolUseFailure",
                            "tool_name",
                            "Bash",
                            "tool_input",
                            Map.of("command", "make check"),
                            "error",
                            "$(touch ran) `größe`\n".repeat(20_000) + error)));
            List<String> hook =
                    List.of("sh", "-c", "\"$0\" hook --agent claude-code <\"$1\"", sandbox.program, event.toString());

            assertThat(sandbox.run(sandbox.folder, hook).succeeded().out()).contains("because the schema lacks");
            Installed.await(
                    "the worker listens", () -> Files.exists(sandbox.store().resolve("worker.sock")));
            assertThat(sandbox.run(sandbox.folder, hook)).isEqualTo(new Output(0, "", ""));

            Sandbox.write(event, Sandbox.read(event).replace("\"session_id\":\"s\"", "\"session_id\":\"next\""));
            assertThat(sandbox.run(sandbox.folder, hook).succeeded().out()).contains("because the schema lacks");
            assertThat(sandbox.run(sandbox.folder, hook)).isEqualTo(new Output(0, "", ""));
            assertThat(sandbox.folder.resolve("ran")).doesNotExist();
        }
    }
}
