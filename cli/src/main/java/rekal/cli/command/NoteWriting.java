package rekal.cli.command;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;
import rekal.capture.RekalException;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.Installation;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;
import rekal.engine.notes.NoteBudget;
import rekal.engine.notes.NotePlan;
import rekal.engine.notes.NoteRun;
import rekal.engine.notes.NoteScope;
import rekal.engine.share.ShareRequests;

/** The option {@code --write}: it says what the missing notes cost, asks above the budget, and has them written. */
final class NoteWriting {
    static final String OPTION = "--write";

    @Option(names = OPTION, description = "Have your agent write the missing notes now. That costs tokens.")
    boolean wanted;

    @Option(
            names = {"-y", "--yes"},
            description = "With --write: do not ask, also above the day's budget.")
    boolean yes;

    /** The JSON of {@code notes --write}. */
    private record View(
            int calls, int notes, int dropped, List<String> failures, int left, List<NotePlan.Withheld> withheld) {}

    boolean isWanted() {
        if (yes && !wanted) {
            throw new RekalException("--yes goes only with --write.");
        }
        return wanted;
    }

    /** For a command that goes on to answer, whatever becomes of the notes. */
    void beforeAnswer(Engine engine, ReadView view, Function<ReadView, List<NoteScope>> work, Console console) {
        if (!isWanted()) {
            return;
        }
        List<NoteScope> scopes = work.apply(view);
        try {
            NotePlan plan = NotePlan.of(view, scopes);
            if (isAgreed(plan, view, console)) {
                console.note(summary(plan, write(plan, engine, view, console)));
            }
        } catch (RekalException failure) {
            console.note(String.valueOf(failure.getMessage()));
        }
    }

    /** Returns the exit code. */
    int run(Engine engine, ReadView view, NoteScope scope, Console console, boolean json) {
        NotePlan plan = NotePlan.of(view, List.of(scope));
        if (!isAgreed(plan, view, console)) {
            return Action.NOTHING;
        }
        NoteRun.Result result = write(plan, engine, view, console);
        if (json) {
            console.json(new View(
                    result.calls(),
                    result.notes(),
                    result.dropped(),
                    result.failures(),
                    result.left(),
                    plan.withheld()));
        } else {
            console.print(summary(plan, result));
        }
        if (result.left() == 0 && plan.withheld().isEmpty()) {
            return Action.DONE;
        }
        return result.calls() > 0 ? Action.NOTHING : Action.ERROR;
    }

    private boolean isAgreed(NotePlan plan, ReadView view, Console console) {
        plan.withheld().stream()
                .map(session -> "nothing is sent for " + session.source() + ": " + session.reason())
                .distinct()
                .forEach(console::note);
        if (plan.calls().isEmpty()) {
            return true;
        }
        NoteBudget budget = new NoteBudget(view.repository());
        long left = Math.max(0, budget.limit() - budget.spent());
        console.note("the notes take " + Text.count(plan.calls().size(), "call") + " to " + writersOf(plan, view)
                + ", with about " + Text.count(plan.tokens(), "token") + " in the prompts. Today's budget has "
                + Text.grouped(left) + " left.");
        if (yes || plan.tokens() <= left) {
            return true;
        }
        if (!console.canAsk()) {
            throw new RekalException(
                    "that is more than rekal.notesBudget allows, so nothing was sent. Add --yes to go on.");
        }
        boolean agreed = console.confirm("Go above the budget?").orElse(false);
        if (!agreed) {
            console.note("nothing was sent.");
        }
        return agreed;
    }

    private static String writersOf(NotePlan plan, ReadView view) {
        return view.repository().settings().hasWriter()
                ? "your rekal.writer"
                : plan.calls().stream()
                        .map(call -> call.writer().name())
                        .distinct()
                        .collect(Collectors.joining(" and "));
    }

    private static NoteRun.Result write(NotePlan plan, Engine engine, ReadView view, Console console) {
        if (plan.calls().size() > 1 && console.canAsk()) {
            console.note("you can stop with Ctrl-C, and go on later with the same command.");
        }
        NoteRun run = new NoteRun(view, plan);
        // A signal must end the writer's program too.
        Thread onSignal = new Thread(run::cancel);
        Runtime.getRuntime().addShutdownHook(onSignal);
        try {
            Set<String> told = new HashSet<>();
            NoteRun.Result result = run.run(reason -> {
                if (told.add(reason)) {
                    console.note(reason);
                }
            });
            startAnyPush(engine);
            return result;
        } catch (CancellationException stop) {
            throw new RekalException("stopped. The notes so far are kept.", stop);
        } finally {
            removeUnlessRunning(onSignal);
        }
    }

    /** New and corrected notes ask the worker for a push, but none may be running. */
    static void startAnyPush(Engine engine) {
        if (ShareRequests.awaitsAPush(engine.repository())) {
            new Installation(engine).wakeWorker();
        }
    }

    private static void removeUnlessRunning(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException _) {
            // The process is ending.
        }
    }

    private static String summary(NotePlan plan, NoteRun.Result result) {
        if (plan.calls().isEmpty()) {
            return plan.withheld().isEmpty() ? "No notes are due." : "No notes were written.";
        }
        String kept = "Kept " + Text.count(result.notes(), "note") + " of " + Text.count(result.calls(), "call")
                + (result.dropped() > 0 ? ", and dropped " + result.dropped() + " that failed the checks." : ".");
        return (result.calls() == 0 ? "No call gave notes." : kept)
                + (result.left() > 0
                        ? " Still due: " + Text.count(result.left(), "call") + ". The same command tries again."
                        : "");
    }
}
