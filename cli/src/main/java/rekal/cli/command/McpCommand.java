package rekal.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.cli.mcp.Commands;
import rekal.cli.mcp.McpService;
import rekal.cli.output.Console;

@Command(
        description = {
            "Serve search, show, why and digest to an agent over MCP.",
            "It speaks on stdin and stdout until the agent closes them. 'rekal init --agent NAME' registers it."
        },
        footer = {"  rekal mcp", "  rekal mcp --repo ~/src/app"})
final class McpCommand extends Action {
    @Option(
            names = "--repo",
            paramLabel = "DIR",
            description = "The repository (default: the one around the current folder).")
    String folder = ".";

    @Override
    int run(Invocation invocation, Console console) {
        Environment environment =
                invocation.environment().in(invocation.environment().resolve(folder));
        if (!Files.isDirectory(environment.folder())) {
            throw new RekalException(environment.folder() + " is not a folder.");
        }
        Commands commands = environment
                .launcher()
                .map(launcher -> Commands.launchedBy(launcher, environment))
                .orElse(arguments -> here(arguments, environment, invocation));
        McpService.serve(VersionCommand.version(), commands, invocation.in(), invocation.out());
        return DONE;
    }

    private static Commands.Outcome here(List<String> arguments, Environment environment, Invocation server) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exitCode = Cli.run(new Invocation(
                arguments, environment, InputStream.nullInputStream(), out, err, server.engines(), (_, _) -> false));
        return new Commands.Outcome(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    }
}
