package rekal.cli.command;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rekal.capture.ingest.CaptureReport;
import rekal.capture.json.Json;
import rekal.cli.output.Console;
import rekal.cli.output.JsonViews;
import rekal.cli.output.Text;
import rekal.engine.Rekal;
import rekal.engine.model.ModelStatus;
import rekal.engine.setup.HookState;

@Command(
        description = {
            "Set rekal up in this repository, and capture the transcripts already there.",
            "Installs git hooks beside your own. Returns as soon as keyword search works; vectors follow in the background. Safe to repeat."
        },
        footer = "  rekal init")
final class InitCommand extends Action {
    @Option(names = "--json", description = "Print the outcome as JSON.")
    boolean json;

    @Override
    int run(Invocation invocation, Console console) {
        try (Rekal rekal = invocation.open()) {
            Rekal.Setup setup = rekal.init(console.progress());
            CaptureReport capture = setup.capture();
            CheckpointCommand.finish(rekal, Optional.ofNullable(capture), console);
            if (json) {
                console.json(Json.object(
                        "store",
                        setup.store(),
                        "captured",
                        capture == null ? 0 : capture.sessions(),
                        "hooks",
                        JsonViews.ofHooks(setup.hooks())));
            }
            List<HookState> byHand = setup.hooks().stream()
                    .filter(state -> state.hook().isNeeded() && state.lineToAdd() != null)
                    .toList();
            for (HookState state : byHand) {
                String advice = Text.safe("rekal may not change " + state.file()
                        + ". To capture there, add this line to it:\n\n  " + state.lineToAdd() + "\n");
                (json ? (Consumer<String>) console::note : (Consumer<String>) console::print).accept(advice);
            }
            setup.hooks().stream()
                    .filter(HookState::hidden)
                    .findFirst()
                    .ifPresent(state -> console.note("git ignores the hooks that rekal made in "
                            + state.file().getParent()
                            + ". If you add to one, or want it in other worktrees, commit it with 'git add -f'."));
            ModelStatus model = rekal.modelStatus();
            if (model.inUse() == null) {
                console.note("search will go by keyword only: " + model.note());
            }
            if (!json && capture != null) {
                console.print(
                        byHand.isEmpty()
                                ? "Ready. From now on each commit captures your agents' conversations."
                                : "Ready. Until the hooks call rekal, capture with 'rekal checkpoint'.");
                console.print("Ask with 'rekal search QUESTION'; 'rekal search' alone lists the newest sessions.");
            }
            return DONE;
        }
    }
}
