package rekal.cli.command;

import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rekal.capture.RekalException;
import rekal.capture.ingest.CaptureReport;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.cli.output.TextTable;
import rekal.cli.request.Times;
import rekal.cli.view.SnapshotView;
import rekal.engine.Installation;
import rekal.engine.core.Engine;
import rekal.engine.snapshot.Frozen;
import rekal.engine.snapshot.Snapshots;

@Command(
        description = {
            "Capture, then take a snapshot of the work tree.",
            "It has every file that is not ignored, byte for byte. HEAD, git's index and the stash stay as they are. Snapshots are not redacted, and never shared."
        },
        footer = {"  rekal freeze -m 'before the rewrite'", "  rekal freeze --list", "  rekal freeze --prune 30d"})
final class FreezeCommand extends Action {
    @Option(
            names = {"-m", "--message"},
            paramLabel = "TEXT",
            description = "What to remember it by.")
    String message = "";

    @Option(names = "--list", description = "List the snapshots, newest first.")
    boolean list;

    @Option(
            names = "--prune",
            paramLabel = "AGE",
            description = "Delete the snapshots that are older: 30d, 2026-03-01.")
    @Nullable
    String prune;

    @Option(names = "--delete", arity = "1..*", paramLabel = "ID", description = "Delete these snapshots.")
    List<String> delete = new ArrayList<>();

    @Option(names = "--json", description = "Print the snapshot, or the list, as JSON.")
    boolean json;

    private record PrunedView(List<SnapshotView> pruned) {}

    private record ListView(List<SnapshotView> snapshots) {}

    @Override
    int run(Invocation invocation, Console console) {
        if (Stream.of(list, prune != null, !delete.isEmpty(), !message.isEmpty())
                        .filter(given -> given)
                        .count()
                > 1) {
            throw new RekalException("give one of -m, --list, --prune and --delete.");
        }
        try (Engine engine = invocation.open()) {
            if (list) {
                return list(new Snapshots(engine.requireLedger()).list().reversed(), console);
            }
            if (prune != null || !delete.isEmpty()) {
                List<Frozen> deleted = prune == null
                        ? deleteNamed(new Snapshots(engine.requireLedger()))
                        : new Snapshots(engine.requireLedger()).prune(past(prune, ZonedDateTime.now(console.zone())));
                print(
                        console,
                        new PrunedView(SnapshotView.of(deleted)),
                        "Deleted " + Text.count(deleted.size(), "snapshot") + ".");
                return DONE;
            }
            Frozen frozen = new Snapshots(engine.requireLedger()).freeze(message, () -> capture(engine, console));
            print(
                    console,
                    SnapshotView.of(frozen),
                    "Froze " + Text.count(frozen.files(), "file") + ". 'rekal thaw " + frozen.shortId()
                            + "' brings them back.");
            console.flush();
            new Installation(engine).wakeWorker();
            return DONE;
        }
    }

    private static Instant past(String age, ZonedDateTime now) {
        Instant time = Times.parse(age, "--prune", now).first();
        if (time.isAfter(now.toInstant())) {
            throw new RekalException(
                    "'" + age + "' is in the future, so none was deleted. '--prune 0min' deletes all.");
        }
        return time;
    }

    private List<Frozen> deleteNamed(Snapshots snapshots) {
        List<Frozen> named = delete.stream()
                .map(id -> snapshots
                        .named(id)
                        .orElseThrow(() -> new RekalException("there is no snapshot '" + id
                                + "', so none was deleted. 'rekal freeze --list' has their ids.")))
                .distinct()
                .toList();
        snapshots.delete(named);
        return named;
    }

    static void capture(Engine engine, Console console) {
        capture(engine, () -> CheckpointCommand.captureNewTurns(engine, console), console);
    }

    /** The files matter most here, so a capture that fails is a warning. */
    static void capture(Engine engine, Supplier<Optional<CaptureReport>> capture, Console console) {
        try {
            capture.get().ifPresent(report -> CheckpointCommand.finish(engine, Optional.of(report), console));
        } catch (RekalException failure) {
            if (!new Installation(engine).isSetUp()) {
                throw failure;
            }
            console.note("the conversation was not captured: " + failure.getMessage());
        }
    }

    private void print(Console console, Object view, String line) {
        if (json) {
            console.json(view);
        } else {
            console.print(line);
        }
    }

    private int list(List<Frozen> snapshots, Console console) {
        if (json) {
            console.json(new ListView(SnapshotView.of(snapshots)));
        } else if (snapshots.isEmpty()) {
            console.note("there is no snapshot yet. 'rekal freeze' takes one.");
        } else {
            boolean several =
                    snapshots.stream().map(Frozen::workTree).distinct().count() > 1;
            TextTable table = new TextTable();
            snapshots.forEach(frozen -> table.add(
                    frozen.shortId(),
                    console.dateTime(frozen.time()),
                    Text.count(frozen.files(), "file"),
                    frozen.message(),
                    several ? frozen.workTree() : ""));
            console.page(table.lines());
        }
        return snapshots.isEmpty() ? NOTHING : DONE;
    }
}
