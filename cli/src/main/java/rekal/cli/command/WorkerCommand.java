package rekal.cli.command;

import picocli.CommandLine.Command;
import rekal.cli.output.Console;
import rekal.engine.Background;
import rekal.engine.Rekal;

@Command(
        hidden = true,
        description = "Do the work that follows a commit. The hooks start this in the store's folder.",
        footer = "  rekal status")
final class WorkerCommand extends Action {
    @Override
    int run(Invocation invocation, Console console) {
        try (Rekal rekal = invocation.open()) {
            Background background = rekal.background();
            background.claim(ProcessHandle.current().pid()).ifPresent(claim -> {
                try (claim) {
                    do {
                        background.drain();
                    } while (background.embed(Thread.ofPlatform().factory(), () -> !background.hasQueue())
                            || background.hasQueue());
                    background.withdraw();
                }
                background.handOver();
            });
            return DONE;
        }
    }
}
