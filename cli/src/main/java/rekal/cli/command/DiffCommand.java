package rekal.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.cli.output.Console;
import rekal.cli.output.SnapshotText;
import rekal.cli.view.DiffView;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;
import rekal.engine.snapshot.Difference;
import rekal.engine.snapshot.Snapshots;

@Command(
        description = {
            "Show the conversation and the code between two points.",
            "Each is a snapshot, a checkpoint or a commit."
        },
        footer = {"  rekal diff 01KH2M4Q7B9X", "  rekal diff HEAD~3 HEAD"})
final class DiffCommand extends Action {
    @Parameters(index = "0", paramLabel = "A", description = "Where to start.")
    String from = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "B",
            description = "Where to end (default: the work tree, now).")
    @Nullable
    String to;

    @Option(names = "--json", description = "Print the turns, whole, and the patch as JSON.")
    boolean json;

    @Override
    int run(Invocation invocation, Console console) {
        Difference difference;
        try (Engine engine = invocation.open()) {
            ReadView view = engine.read(console.progress(), console::note);
            if (to == null) {
                FreezeCommand.capture(engine, () -> view.captureNewTurns("watch"), console);
            }
            difference = new Snapshots(engine.requireLedger()).diff(from, to, view);
        }
        if (json) {
            console.json(DiffView.of(difference));
        } else if (difference.patch().isEmpty() && difference.sessions().isEmpty()) {
            console.note("nothing was said or changed in between.");
        } else {
            console.page(SnapshotText.lines(difference, console));
        }
        return DONE;
    }
}
