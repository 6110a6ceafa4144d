package rekal.cli.command;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rekal.capture.RekalException;
import rekal.capture.ingest.CaptureReport;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.cli.view.StatusView;
import rekal.engine.Installation;
import rekal.engine.Setup;
import rekal.engine.agents.Registrar;
import rekal.engine.agents.Registration;
import rekal.engine.core.Engine;
import rekal.engine.core.Indexing;
import rekal.engine.importer.Importer;
import rekal.engine.model.ModelLookup;
import rekal.engine.model.ModelStatus;
import rekal.engine.policy.PolicyStatus;
import rekal.engine.restore.Restored;
import rekal.engine.restore.Restorer;
import rekal.engine.setup.HookState;

@Command(
        description = {
            "Set rekal up in this repository, and capture the transcripts already there.",
            "Installs git hooks beside your own, and brings back the conversations of earlier clones. Returns as soon as keyword search works; vectors follow in the background. Safe to repeat."
        },
        footer = {
            "  rekal init",
            "  rekal init --notes",
            "  rekal init --accept-policy   # join a team after the clone",
            "  rekal init --agent NAME",
            "  rekal init --agent NAME --global",
            "  rekal init --agent NAME --shared"
        })
final class InitCommand extends Action {
    @Mixin
    AgentSetup agents = new AgentSetup();

    @Mixin
    NotesOffer notes = new NotesOffer();

    @Mixin
    PolicyOffer policy = new PolicyOffer();

    /** The post-checkout hook passes it in a new worktree. */
    @Option(names = "--new-worktree", hidden = true)
    boolean newWorktree;

    @Option(
            names = "--restore",
            paramLabel = "ID",
            description = "Also bring in the conversations of this copy, such as a fork's.")
    @Nullable
    String copy;

    @Option(names = "--json", description = "Print the outcome as JSON.")
    boolean json;

    private record View(
            Path store,
            int captured,
            Map<String, Boolean> hooks,
            List<Registration> agents,
            int restored,
            PolicyStatus policy) {}

    private record GlobalView(List<Registration> agents) {}

    @Override
    int run(Invocation invocation, Console console) {
        agents.named();
        if (agents.global) {
            return setUpGlobally(invocation, console);
        }
        try (Engine engine = invocation.open()) {
            if (newWorktree) {
                new Registrar(engine.requireLedger()).refresh();
                return DONE;
            }
            policy.run(engine.repository(), console, json, !agents.yes);
            List<Restored> restored = new ArrayList<>();
            Setup setup = new Installation(engine).initBeforeWorker(console.progress(), restored::add, console::note);
            if (copy != null
                    && restored.stream().noneMatch(done -> done.copy().id().equals(copy))) {
                restored.add(new Restorer(engine.repository(), _ -> {}).named(copy, console.progress()));
            }
            restored.forEach(done -> CopyOffer.tell(done, console));
            restored.addAll(CopyOffer.offerRelated(engine, console, !json && !agents.yes));
            int broughtBack = restored.stream().mapToInt(Restored::sessions).sum();
            if (broughtBack > 0) {
                new Indexing(engine).update(console.progress());
                CheckpointCommand.linkAndEmbed(engine, console);
            }
            CaptureReport capture = setup.capture();
            CheckpointCommand.finish(engine, Optional.ofNullable(capture), console);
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
            ModelStatus model = ModelLookup.of(engine.repository()).status();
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
            new Registrar(engine.repository()).refresh();
            List<Registration> registered = agents.run(engine, console, json);
            notes.run(engine, console, json, !agents.yes);
            if (!json) {
                Importer.unreadCheckpoints(engine.repository())
                        .ifPresent(name -> console.print(
                                "To add the conversations that Entire has kept here: rekal import " + name));
            }
            boolean asWanted = policy.conclude(engine.repository(), console);
            PolicyStatus standing = PolicyStatus.of(engine.repository());
            // While a policy blocks sharing, the team's packs may lie elsewhere.
            if (!standing.blocksSharing()) {
                if (policy.accepted) {
                    SyncCommand.join(engine, console, json);
                } else if (!json) {
                    SyncCommand.offer(engine, console);
                }
            }
            if (json) {
                console.json(new View(
                        setup.store(),
                        capture == null ? 0 : capture.sessions(),
                        StatusView.installed(setup.hooks()),
                        registered,
                        broughtBack,
                        standing));
            }

            return asWanted ? DONE : ERROR;
        }
    }

    private int setUpGlobally(Invocation invocation, Console console) {
        if (notes.wanted || policy.accepted || copy != null) {
            throw new RekalException(
                    "--notes, --accept-policy and --restore are for one repository. Give them there, without --global.");
        }
        List<Registration> registered = agents.runGlobally(invocation.environment(), console, json);
        if (json) {
            console.json(new GlobalView(registered));
        } else {
            console.print("rekal answers in each repository in which you have run 'rekal init', and nowhere else.");
        }
        return DONE;
    }
}
