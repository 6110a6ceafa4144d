package rekal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.cli.command.Cli;
import rekal.cli.command.Invocation;
import rekal.engine.Demo;
import rekal.engine.agents.KnownAgents;
import rekal.engine.core.Engine;
import rekal.engine.search.Searcher;
import rekal.search.SearchRequest;

/** The run from which the build makes the JVM's ahead-of-time cache: the common commands, on the demo's repository. */
final class Training {
    private static final List<String> COMMANDS = List.of(
            "init",
            "checkpoint",
            "index",
            "status",
            "status --json",
            "log",
            "log --json",
            "model",
            "version",
            "--help",
            "search why not a fixed delay",
            "search \"fixed retry\" src/Retry.java --json",
            "search --file src/*.java --since 1y --role human --commit HEAD",
            "search retry dleay last week --explain --budget 200",
            "search --author demo",
            "search --state abandoned",
            "why src/Retry.java:6",
            "why src/Retry.java --json",
            "why HEAD",
            "blame src/Retry.java",
            "blame src/Retry.java --json",
            "status --all",
            "why HEAD~2..HEAD",
            "notes",
            "notes --json",
            "show 01",
            "check HEAD",
            "check HEAD --json",
            "digest HEAD",
            "watch --once",
            "freeze",
            "freeze",
            "diff HEAD~1",
            "verify",
            "report",
            "sync",
            "export",
            "push --dry-run",
            "init --agent " + KnownAgents.registrable().getFirst(),
            "query FROM/**/turns",
            "stop");

    private Training() {}

    /** Works in the environment's folder, which it takes for its home too. */
    static void run(Environment process) {
        Environment scratch = new Environment(
                process.folder().resolveSibling(""),
                Map.of(
                        "HOME",
                        process.folder().toString(),
                        "PATH",
                        process.variable("PATH").orElse(""),
                        // The hooks queue each commit, and start this in place of a worker.
                        "REKAL_LAUNCHER",
                        "/usr/bin/true"));
        Environment demo = Demo.run(scratch, Optional.of(process.folder()), _ -> {});
        shareWithItself(demo);
        try (Engine engine = Engine.open(demo)) {
            String session = new Searcher(engine.read(Progress.NONE))
                    .search(SearchRequest.of(""))
                    .hits()
                    .getFirst()
                    .session()
                    .id();
            for (String command : Stream.concat(
                            COMMANDS.stream(), Stream.of("show " + session + " --full", "show " + session + " --json"))
                    .toList()) {
                runCommand(command, "", demo);
            }
        }
        greetServers(demo);
        answerHooks(demo);
    }

    /** With no worker, an agent waits for a new process to answer its hook. */
    private static void answerHooks(Environment demo) {
        String events = """
                {"session_id":"s","hook_event_name":"SessionStart"}
                {"session_id":"s","hook_event_name":"PreToolUse","tool_name":"Edit","tool_input":\
                {"file_path":"src/Retry.java","old_string":"static final int MAX_ATTEMPTS = 12;"}}
                """;
        events.lines()
                .forEach(event ->
                        runCommand("hook --agent " + KnownAgents.registrable().getFirst(), event, demo));
    }

    /** Sends each server its first message. A server ends when its input does. */
    private static void greetServers(Environment demo) {
        String call = """
                {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}}""";
        runCommand("mcp", call + "\n", demo);
        runCommand("lsp", "Content-Length: " + call.length() + "\r\n\r\n" + call, demo);
    }

    private static void runCommand(String command, String input, Environment demo) {
        Cli.run(new Invocation(
                List.of(command.split(" ")),
                demo,
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                OutputStream.nullOutputStream(),
                OutputStream.nullOutputStream(),
                Engine::open,
                (_, _) -> false));
    }

    private static void shareWithItself(Environment demo) {
        try {
            Files.writeString(demo.folder().resolve(".git/config"), "[rekal]\nremote = .\n", StandardOpenOption.APPEND);
        } catch (IOException cause) {
            throw RekalException.cannot("set up the training run", cause);
        }
    }
}
