package rekal.cli.command;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rekal.capture.RekalException;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.GoneCopies;
import rekal.engine.Installation;
import rekal.engine.agents.GlobalRegistrar;
import rekal.engine.agents.Registrar;
import rekal.engine.copy.Copy;
import rekal.engine.core.Engine;

@Command(
        description = {
            "Take rekal out of this repository.",
            "Restores the hooks and the agents' settings as they were. The ledger is kept, and so is its copy in your data folder."
        },
        footer = {
            "  rekal clean",
            "  rekal clean --purge",
            "  rekal clean --global",
            "  rekal clean --copy 01KH2M4Q7B9X"
        })
final class CleanCommand extends Action {
    @Option(names = "--purge", description = "Also delete the ledger and its copy, after asking.")
    boolean purge;

    @Option(
            names = "--copy",
            paramLabel = "ID",
            description =
                    "Only delete the copy of a clone that is gone, after asking. 'rekal status --all' lists them.")
    @Nullable
    String copy;

    @Option(
            names = "--global",
            description = "Only take out what 'rekal init --global' put into your agents' settings.")
    boolean global;

    @Mixin
    Consent consent = new Consent();

    @Option(names = "--json", description = "Print the outcome as JSON.")
    boolean json;

    private record View(Path store, boolean ledgerKept) {}

    @Override
    int run(Invocation invocation, Console console) {
        if (global) {
            return removeGlobalSetup(invocation, console);
        }
        if (copy != null) {
            return deleteCopy(copy, invocation, console);
        }
        try (Engine engine = invocation.open()) {
            boolean existed = Files.exists(engine.store().folder());
            if (purge
                    && existed
                    && !consent.isGiven(
                            console,
                            "Delete " + Text.safe(engine.store().folder().toString())
                                    + " and its copy? Snapshots, and conversations whose transcripts have expired, will be lost for good.")) {
                return NOTHING;
            }
            new Registrar(engine.repository()).removeAll().forEach(console::note);
            boolean kept = new Installation(engine).clean(purge);
            if (json) {
                console.json(new View(engine.store().folder(), kept));
            } else if (kept) {
                console.print("The hooks are as they were. The ledger is still in "
                        + Text.safe(engine.store().folder().toString()) + "; 'rekal clean --purge' deletes it.");
            } else {
                console.print(
                        existed
                                ? "The hooks are as they were, and the ledger is deleted."
                                : "rekal is not set up in this repository.");
            }
            return DONE;
        }
    }

    private int removeGlobalSetup(Invocation invocation, Console console) {
        if (purge || copy != null) {
            throw new RekalException("--global deletes no conversations. Give --purge or --copy without it.");
        }
        GlobalRegistrar.Removal removal = new GlobalRegistrar(invocation.environment()).removeAll();
        removal.notes().forEach(console::note);
        if (json) {
            console.json(removal);
        } else if (!removal.files().isEmpty()) {
            console.print(Text.safe("Took rekal out of " + String.join(", ", removal.files())
                    + ". Your repositories are as they were."));
        } else if (removal.notes().isEmpty()) {
            console.print("No agent is set up for all repositories.");
        }
        return DONE;
    }

    private int deleteCopy(String name, Invocation invocation, Console console) {
        if (purge) {
            throw new RekalException("give --purge for this repository, or --copy for one that is gone, but not both.");
        }
        Optional<Copy> deleted = new GoneCopies(invocation.environment())
                .delete(
                        name,
                        found -> consent.isGiven(
                                console,
                                "Delete the copy of " + CopyOffer.describe(found)
                                        + "? Those whose transcripts have expired will be lost for good."));
        if (deleted.isEmpty()) {
            return NOTHING;
        }
        if (json) {
            console.json(deleted.get());
        } else {
            console.print("Deleted the copy of " + CopyOffer.describe(deleted.get()) + ".");
        }
        return DONE;
    }
}
