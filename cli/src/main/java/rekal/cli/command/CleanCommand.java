package rekal.cli.command;

import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.Rekal;

@Command(
        description = {
            "Take rekal out of this repository.",
            "Restores the hooks and the agents' settings as they were. The ledger is kept, since it may hold the only copy of your conversations."
        },
        footer = {"  rekal clean", "  rekal clean --purge"})
final class CleanCommand extends Action {
    @Option(names = "--purge", description = "Also delete the ledger, after asking.")
    boolean purge;

    @Mixin
    Consent consent = new Consent();

    @Option(names = "--json", description = "Print the outcome as JSON.")
    boolean json;

    private record View(Path store, boolean ledgerKept) {}

    @Override
    int run(Invocation invocation, Console console) {
        try (Rekal rekal = invocation.open()) {
            boolean existed = Files.exists(rekal.store());
            if (purge
                    && existed
                    && !consent.isGiven(
                            console,
                            "Delete " + Text.safe(rekal.store().toString())
                                    + "? Snapshots, and conversations whose transcripts have expired, will be lost for good.")) {
                return NOTHING;
            }
            rekal.unregister().forEach(console::note);
            boolean kept = rekal.clean(purge);
            if (json) {
                console.json(new View(rekal.store(), kept));
            } else if (kept) {
                console.print("The hooks are as they were. The ledger is still in "
                        + Text.safe(rekal.store().toString()) + "; 'rekal clean --purge' deletes it.");
            } else {
                console.print(
                        existed
                                ? "The hooks are as they were, and the ledger is deleted."
                                : "rekal is not set up in this repository.");
            }
            return DONE;
        }
    }
}
