package rekal.cli.command;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rekal.cli.output.Console;
import rekal.engine.Installation;
import rekal.engine.core.Engine;

@Command(
        description = {
            "End this repository's background process.",
            "Nothing is lost: the next commit or search starts it again. To keep it off, set rekal.background to false."
        },
        footer = "  rekal stop")
final class StopCommand extends Action {
    @Option(names = "--json", description = "Print the outcome as JSON.")
    boolean json;

    private record View(boolean stopped) {}

    @Override
    int run(Invocation invocation, Console console) {
        try (Engine engine = invocation.open()) {
            boolean stopped = new Installation(engine).stopWorker();
            if (json) {
                console.json(new View(stopped));
            } else {
                console.print(stopped ? "The worker has stopped." : "No worker was running.");
            }
            return DONE;
        }
    }
}
