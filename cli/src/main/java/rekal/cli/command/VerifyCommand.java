package rekal.cli.command;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.Integrity;
import rekal.engine.core.Engine;
import rekal.engine.integrity.Verification;

@Command(
        description = {
            "Check that nothing in the ledger was changed, added or lost.",
            "Recomputes every hash, walks the chain of receipts, and checks the snapshots and the index. Names the first bad checkpoint and row."
        },
        footer = {"  rekal verify", "  rekal verify --json"})
final class VerifyCommand extends Action {
    @Option(
            names = "--accept",
            description = "Take a sound ledger as the right one, after you restored or replaced it.")
    boolean accept;

    @Option(names = "--json", description = "Print the outcome as JSON.")
    boolean json;

    private record View(
            boolean valid,
            long checkpoints,
            List<String> problems,
            long batches,
            long rows,
            int snapshots,
            @Nullable String head) {}

    @Override
    int run(Invocation invocation, Console console) {
        Verification found;
        try (Engine engine = invocation.open()) {
            found = new Integrity(engine).verify(accept, console.progress());
        }
        if (json) {
            console.json(new View(
                    found.valid(),
                    found.checkpoints(),
                    found.problems(),
                    found.batches(),
                    found.rows(),
                    found.snapshots(),
                    found.head()));
        } else if (found.valid()) {
            console.print("Valid: " + Text.count(found.checkpoints(), "checkpoint") + ", "
                    + Text.count(found.rows(), "row") + " under " + Text.count(found.batches(), "receipt") + ", "
                    + Text.count(found.snapshots(), "snapshot") + ".");
        } else {
            console.print("Not valid:");
            found.problems().forEach(problem -> console.print("  " + Text.oneLine(problem)));
        }
        if (!found.anchored()) {
            console.note(Verification.RECEIPT_REF
                    + " is missing, so a cut-off tail would not show. The next capture writes it.");
        }
        return found.valid() ? DONE : NOTHING;
    }
}
