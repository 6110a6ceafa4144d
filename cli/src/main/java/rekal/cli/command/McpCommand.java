package rekal.cli.command;

import java.nio.file.Files;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.cli.client.Commands;
import rekal.cli.client.WorkerClient;
import rekal.cli.mcp.McpService;
import rekal.cli.output.Console;
import rekal.engine.agents.Registration;

@Command(
        description = {
            "Serve search, show, why, check and digest to an agent over MCP.",
            "It speaks on stdin and stdout until the agent closes them. 'rekal init --agent NAME' registers it."
        },
        footer = {"  rekal mcp", "  rekal mcp --repo ~/src/app"})
final class McpCommand extends Action {
    @Option(
            names = "--repo",
            paramLabel = "DIR",
            description = "The repository (default: the one around the current folder).")
    String folder = ".";

    /** The script of {@code init --global} passes it in a folder where rekal is not set up. */
    @Option(names = "--not-set-up", hidden = true)
    boolean notSetUp;

    @Override
    int run(Invocation invocation, Console console) {
        if (notSetUp) {
            McpService.serveAdvice(VersionCommand.version(), invocation.in(), invocation.out());
            return DONE;
        }
        Environment environment =
                invocation.environment().in(Registration.servedFolder(invocation.environment(), folder));
        if (!Files.isDirectory(environment.folder())) {
            throw new RekalException(environment.folder() + " is not a folder.");
        }
        WorkerClient.wake(environment);
        Commands commands = invocation.commands();
        McpService.serve(
                VersionCommand.version(),
                arguments -> commands.run(environment, arguments, ""),
                invocation.in(),
                invocation.out());
        return DONE;
    }
}
