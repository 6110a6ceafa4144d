package rekal.cli.command;

import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.capture.RekalException;
import rekal.cli.output.Console;
import rekal.cli.output.SnapshotText;
import rekal.cli.output.Text;
import rekal.cli.request.Times;
import rekal.cli.view.ThawView;
import rekal.engine.agents.Registrar;
import rekal.engine.core.Engine;
import rekal.engine.snapshot.Frozen;
import rekal.engine.snapshot.Snapshots;
import rekal.engine.snapshot.ThawResult;

@Command(
        description = {
            "Bring the work tree back to a snapshot.",
            "It asks, and freezes the present first, so that a thaw can be undone. Ignored files, HEAD and git's index are left alone."
        },
        customSynopsis = "rekal thaw ID|--at TIME [OPTIONS] [-- PATH...]",
        footer = {
            "  rekal thaw 01KH2M4Q7B9X",
            "  rekal thaw --at '20 min ago' -- src",
            "  rekal thaw 01KH2M4Q7B9X --worktree ../other-way"
        })
final class ThawCommand extends Action {
    @Parameters(paramLabel = "ID PATH", description = "A snapshot, then any files, folders or globs to keep to.")
    List<String> words = new ArrayList<>();

    @Option(names = "--at", paramLabel = "TIME", description = "The last snapshot of this work tree up to then.")
    @Nullable
    String at;

    @Option(names = "--worktree", paramLabel = "DIR", description = "Open it in a new worktree, beside your work.")
    @Nullable
    String worktree;

    @Option(names = "--dry-run", description = "Show what would change, and change nothing.")
    boolean dryRun;

    @Mixin
    Consent consent = new Consent();

    @Option(names = "--json", description = "Print the outcome as JSON.")
    boolean json;

    @Override
    int run(Invocation invocation, Console console) {
        if (at == null && words.isEmpty()) {
            throw new RekalException("name a snapshot, or give --at TIME. 'rekal freeze --list' shows them.");
        }
        List<String> paths = words.subList(at == null ? 1 : 0, words.size());
        if (worktree != null && !paths.isEmpty()) {
            throw new RekalException("--worktree opens the whole snapshot, so it takes no paths.");
        }
        try (Engine engine = invocation.open()) {
            Snapshots snapshots = new Snapshots(engine.requireLedger());
            Optional<Frozen> found = at == null
                    ? snapshots.named(words.getFirst())
                    : snapshots.at(Times.parse(at, "--at", ZonedDateTime.now(console.zone()))
                            .last());
            if (found.isEmpty()) {
                console.note((at == null
                                ? "no snapshot's id starts with '" + words.getFirst() + "'"
                                : "this work tree has no snapshot that old")
                        + ". 'rekal freeze --list' shows them.");
                return NOTHING;
            }
            snapshots
                    .otherBranchOf(found.get())
                    .filter(_ -> worktree == null)
                    .ifPresent(branch ->
                            console.note("the snapshot was taken on " + branch + ", and you are not on that branch."));
            ThawResult thawed = worktree == null
                    ? snapshots.preview(found.get(), paths)
                    : snapshots.openInWorktree(
                            found.get(), invocation.environment().resolve(worktree), dryRun);
            if (worktree == null && !dryRun && !thawed.changesNothing()) {
                if (!consent.isGiven(
                        console,
                        String.join("\n", SnapshotText.changes(thawed, SnapshotText.FEW)) + "\nRestore snapshot "
                                + found.get().shortId() + " of "
                                + console.dateTime(found.get().time()) + "?")) {
                    return NOTHING;
                }
                FreezeCommand.capture(engine, console);
                thawed = snapshots.thaw(thawed, paths);
            } else if (worktree != null && !dryRun) {
                new Registrar(engine.requireLedger()).refresh();
            }
            tell(thawed, console);
            return DONE;
        }
    }

    private void tell(ThawResult thawed, Console console) {
        if (json) {
            console.json(ThawView.of(thawed, dryRun));
            return;
        }
        if (dryRun) {
            SnapshotText.changes(thawed, Integer.MAX_VALUE).forEach(console::print);
        } else {
            thawed.skipped()
                    .forEach(
                            path -> console.note(
                                    "left " + path
                                            + " alone: it changed meanwhile, it is ignored, or something that no snapshot has is in its way."));
        }
        console.print(outcomeOf(thawed));
        ThawResult.Moment moment = thawed.moment();
        if (moment != null && !dryRun) {
            console.print("To go on with the conversation from that moment:\n  " + moment.command());
        }
    }

    private String outcomeOf(ThawResult thawed) {
        if (thawed.changesNothing() && thawed.skipped().isEmpty()) {
            return "The work tree is as in that snapshot already.";
        }
        if (dryRun || thawed.changesNothing()) {
            return "Nothing was changed.";
        }
        String files = Text.count(thawed.written().size(), "file");
        Frozen undo = thawed.undo();
        return undo == null
                ? "Opened " + files + " in " + Text.oneLine(String.valueOf(worktree)) + "."
                : "Restored " + files + " and deleted " + thawed.deleted().size() + ". 'rekal thaw " + undo.shortId()
                        + "' undoes it.";
    }
}
