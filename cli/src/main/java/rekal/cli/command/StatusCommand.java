package rekal.cli.command;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rekal.capture.RekalException;
import rekal.capture.ingest.DriftReport;
import rekal.capture.store.Store;
import rekal.cli.output.Console;
import rekal.cli.output.Pasteable;
import rekal.cli.output.Text;
import rekal.cli.output.TextTable;
import rekal.cli.view.StatusView;
import rekal.engine.GoneCopies;
import rekal.engine.Status;
import rekal.engine.StatusCheck;
import rekal.engine.checkpoint.WorkerFiles;
import rekal.engine.copy.Copy;
import rekal.engine.core.Engine;
import rekal.engine.hook.RecallHistory;
import rekal.engine.hook.RecallLog;
import rekal.engine.setup.HookState;
import rekal.engine.setup.KnownRepositories;
import rekal.search.recall.Reminder;

@Command(
        description = "Show what is captured, what is pending, and what needs attention.",
        footer = {"  rekal status", "  rekal status --all", "  rekal status --json", "  rekal status --shapes"})
final class StatusCommand extends Action {
    @Option(
            names = "--all",
            description =
                    "Sum up every repository in which you have run 'rekal init', and list the copies of those that are gone.")
    boolean all;

    @Option(
            names = "--shapes",
            description =
                    "Print the keys and types of the records that rekal does not know, with no text, for a bug report.")
    boolean shapes;

    @Option(names = "--json", description = "Print the status as JSON.")
    boolean json;

    private record ShapesView(List<DriftReport.Entry> shapes) {}

    private record Entry(Path repository, StatusView status) {}

    private record AllView(List<Entry> repositories, List<String> notes, List<Copy> copies) {}

    @Override
    int run(Invocation invocation, Console console) {
        if (all && shapes) {
            throw new RekalException("--all and --shapes do not go together. Give one of them.");
        }
        if (shapes) {
            return ofShapes(invocation, console);
        }
        if (all) {
            return ofAll(invocation, console);
        }
        Status status;
        RecallHistory recalled;
        try (Engine engine = invocation.open()) {
            status = new StatusCheck(engine).run();
            recalled = new RecallLog(engine.store()).history();
        }
        if (json) {
            console.json(StatusView.of(status, recalled));
            return DONE;
        }
        List<String> hooks = status.hooks().stream()
                .filter(HookState::installed)
                .map(state -> String.valueOf(state.file().getFileName()))
                .distinct()
                .toList();
        TextTable table = new TextTable()
                .add("store", status.store().toString())
                .add(
                        "captured",
                        Text.count(status.sessions(), "session") + ", " + Text.count(status.turns(), "turn")
                                + (status.damagedRecords() > 0
                                        ? ", " + Text.count(status.damagedRecords(), "record") + " skipped"
                                        : "")
                                + (status.enabled() ? "" : " (paused by rekal.enabled)"))
                .add("queued", Text.count(status.queued(), "commit"))
                .add("vectors", Text.grouped(status.embedded()) + " of " + Text.count(status.passages(), "passage"))
                .add("model", ModelCommand.summary(status.model()))
                .add("worker", worker(status))
                .add("hooks", hooks.isEmpty() ? "none" : String.join(", ", hooks));
        new NoteStatusText(status.notes(), console).rows().forEach(row -> table.add("notes", row));
        status.agents()
                .forEach(agent -> table.add(
                        agent.source(),
                        describe(agent, invocation.environment().home()) + hooksOf(agent, recalled, console)));
        recalled.said()
                .forEach(said -> table.add(
                        "recalled",
                        console.dateTime(said.time()) + " to " + said.agent() + ", "
                                + switch (said.trigger()) {
                                    case FAILURE -> "how a failure was mended";
                                    case EDIT -> "what an edit went against";
                                    case COMPACTION -> "what its session had settled";
                                    case BRANCH -> "unfinished work";
                                }
                                + ": " + Reminder.commandFor(said.source(), said.turn())));
        new PolicyStatusText(status.policy(), status.settings()).addTo(table);
        status.problems().forEach(problem -> table.add("problem", problem));
        table.lines().forEach(console::print);
        return DONE;
    }

    private int ofShapes(Invocation invocation, Console console) {
        List<DriftReport.Entry> entries;
        try (Engine engine = invocation.open()) {
            entries = new StatusCheck(engine).shapes();
        }
        if (json) {
            console.json(new ShapesView(entries));
        } else if (entries.isEmpty()) {
            console.print("rekal has found no record that it does not know.");
        } else {
            entries.forEach(entry -> print(entry, console));
        }
        return DONE;
    }

    private static void print(DriftReport.Entry entry, Console console) {
        console.print((entry.source() + " " + Text.listed(entry.versions(), 3)).strip() + ": " + entry.what() + ", "
                + Text.count(entry.count(), "time") + " in " + Text.count(entry.transcripts(), "transcript")
                + (entry.matters() ? "; may lose turns or edits" : ""));
        TextTable table = new TextTable();
        entry.shape().forEach(field -> table.add("  " + field.path(), field.type()));
        table.lines().forEach(console::print);
    }

    private int ofAll(Invocation invocation, Console console) {
        List<String> notes = new ArrayList<>();
        List<Copy> copies = new GoneCopies(invocation.environment()).list(notes::add);
        List<Entry> entries = !copies.isEmpty()
                        && new KnownRepositories(invocation.environment().home())
                                .list()
                                .isEmpty()
                ? List.of()
                : entries(invocation, notes);
        if (json) {
            console.json(new AllView(entries, notes, copies));
        } else {
            Path home = invocation.environment().home();
            TextTable table = new TextTable();
            entries.forEach(entry -> {
                table.add(shown(entry.repository(), home), summary(entry.status()));
                Pasteable there = new Pasteable(entry.repository());
                entry.status().problems().forEach(problem -> table.add("  problem", there.within(problem)));
            });
            copies.forEach(copy -> table.add(
                    shown(requireNonNullElse(copy.repository(), copy.folder()), home),
                    "gone or moved; its " + (copy.damaged() ? "damaged " : "") + "copy has "
                            + Text.count(copy.sessions(), "session")
                            + ". To bring it back, clone anew and run 'rekal init'. To delete it: rekal clean --copy "
                            + copy.id()));
            table.lines().forEach(console::print);
        }
        notes.forEach(console::note);
        return entries.isEmpty() && copies.isEmpty() ? ERROR : DONE;
    }

    private static List<Entry> entries(Invocation invocation, List<String> notes) {
        try (SeveralRepositories several = SeveralRepositories.all(invocation)) {
            Map<Path, StatusView> views = several.each(
                    engine -> StatusView.of(new StatusCheck(engine).run(), new RecallLog(engine.store()).history()));
            notes.addAll(several.failures());
            return views.entrySet().stream()
                    .map(each -> new Entry(each.getKey(), each.getValue()))
                    .toList();
        }
    }

    private static String summary(StatusView status) {
        return Text.count(status.sessions(), "session") + ", " + Text.count(status.turns(), "turn")
                + (status.queued() > 0 ? ", " + Text.count(status.queued(), "commit") + " queued" : "")
                + (status.model() != null && status.embedded() < status.passages()
                        ? ", " + Text.count(status.passages() - status.embedded(), "vector") + " pending"
                        : "")
                + (status.enabled() ? "" : " (paused by rekal.enabled)");
    }

    private static String shown(Path folder, Path home) {
        return folder.startsWith(home) ? "~/" + home.relativize(folder) : folder.toString();
    }

    private static String worker(Status status) {
        boolean dozes = new WorkerFiles(new Store(status.store())).dozingPid().isPresent();
        return status.workerPid() == null ? "not running" : "process " + status.workerPid() + (dozes ? ", dozing" : "");
    }

    /** Names the folders and databases that exist, or else all that were tried. */
    private static String describe(Status.Agent agent, Path home) {
        List<Path> existing = agent.folders().stream().filter(Files::exists).toList();
        String folders = Text.listed(
                (existing.isEmpty() ? agent.folders() : existing)
                        .stream().map(folder -> shown(folder, home)).toList(),
                existing.isEmpty() ? 1 : 3);
        return (agent.sessions() == 0 ? "" : Text.count(agent.sessions(), "session") + "; ")
                + (existing.isEmpty() ? "not found: " : Text.count(agent.transcripts(), "transcript") + " in ")
                + folders
                + (agent.registered() ? "; has the MCP server" : "");
    }

    private static String hooksOf(Status.Agent agent, RecallHistory recalled, Console console) {
        Instant fired = recalled.fired().get(agent.source());
        if (fired != null) {
            return "; hooks last fired " + console.dateTime(fired);
        }
        return agent.registered() ? "; hooks have never fired" : "";
    }
}
