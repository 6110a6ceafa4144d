package rekal.cli.command;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rekal.capture.json.Json;
import rekal.capture.ledger.ChainHead;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.Rekal;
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

    @Override
    int run(Invocation invocation, Console console) {
        Verification found;
        try (Rekal rekal = invocation.open()) {
            found = rekal.verify(accept, console.progress());
        }
        if (json) {
            console.json(Json.object(
                    "valid",
                    found.valid(),
                    "checkpoints",
                    found.checkpoints(),
                    "problems",
                    found.problems(),
                    "batches",
                    found.batches(),
                    "rows",
                    found.rows(),
                    "snapshots",
                    found.snapshots(),
                    "head",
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
            console.note(ChainHead.REF + " is missing, so a cut-off tail would not show. The next capture writes it.");
        }
        return found.valid() ? DONE : NOTHING;
    }
}
