package rekal.cli.command;

import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rekal.capture.RekalException;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.core.Engine;
import rekal.engine.core.Indexing;
import rekal.engine.share.Incoming;
import rekal.engine.share.Sharing;

@Command(
        description = {
            "Fetch the conversations that teammates have shared.",
            "Each pack is checked before it is added. One that fails is named, and tried again at the next sync."
        },
        footer = "  rekal sync")
final class SyncCommand extends Action {
    /** Counting lines ahead walks through all of a team's sessions, which so few new ones are not worth. */
    private static final int FEW_SESSIONS = 10;

    @Option(names = "--json", description = "Print the outcome as JSON.")
    boolean json;

    @Override
    int run(Invocation invocation, Console console) {
        try (Engine engine = invocation.open()) {
            return sync(engine, console);
        }
    }

    int sync(Engine engine, Console console) {
        return sync(engine, console, console::print);
    }

    private int sync(Engine engine, Console console, Consumer<String> teller) {
        Incoming incoming = new Sharing(engine).sync(console.progress());
        incoming.refused().forEach(pack -> console.note("refused " + pack + "."));
        new Sharing(engine).goneRefs().forEach(console::note);
        if (json) {
            console.json(incoming);
        } else if (incoming.forgotten() > 0) {
            teller.accept(summary(incoming) + " " + Text.count(incoming.forgotten(), "row")
                    + " lost text that their author has forgotten, corrected or let expire.");
        } else {
            teller.accept(summary(incoming));
        }
        if (incoming.sessions() > FEW_SESSIONS || incoming.forgotten() > 0) {
            CheckpointCommand.linkAndEmbed(engine, console);
        } else if (incoming.sessions() > 0) {
            CheckpointCommand.linkAndEmbed(engine, console, Indexing::linkWithoutCounting);
        }
        return incoming.refused().isEmpty() ? DONE : NOTHING;
    }

    private static String summary(Incoming incoming) {
        String remote = Text.oneLine(incoming.remote());
        String notes = Text.count(incoming.notes(), "note");
        if (incoming.sessions() > 0) {
            String content = incoming.turns() == 0 ? "the edits" : Text.count(incoming.turns(), "turn");
            return "Added " + content + " of " + Text.count(incoming.sessions(), "session")
                    + (incoming.notes() > 0 ? " and " + notes : "") + " from " + remote + ".";
        }
        if (incoming.notes() > 0) {
            return "Added " + notes + " from " + remote + ".";
        }
        return incoming.clones() == 0
                ? "No other clone has shared through " + remote + " yet. They do with 'rekal push'."
                : "No new turns on " + remote + ".";
    }

    /** For {@code init --accept-policy}. The set-up is done, so a remote that cannot be reached fails nothing. */
    static void join(Engine engine, Console console, boolean quiet) {
        if (new Sharing(engine).remote().isEmpty()) {
            return;
        }
        try {
            new SyncCommand().sync(engine, console, quiet ? console::noteVerbatim : console::print);
        } catch (RekalException failure) {
            console.note(RekalException.reason(failure)
                    + "\nrekal is set up. To fetch teammates' conversations later: rekal sync");
        }
    }

    /** For {@code init}: only an answer on a terminal reaches the remote. */
    static void offer(Engine engine, Console console) {
        Sharing sharing = new Sharing(engine);
        sharing.remote()
                .filter(_ -> sharing.lastSync().isEmpty())
                .map(Text::oneLine)
                .ifPresent(remote -> {
                    if (!console.canAsk()
                            || !console.confirm("Fetch the conversations that teammates have shared on " + remote
                                            + "? Nothing is sent.")
                                    .orElse(false)) {
                        console.print("To search what teammates have shared on " + remote + ": rekal sync");
                        return;
                    }
                    try {
                        new SyncCommand().sync(engine, console);
                    } catch (RekalException failure) {
                        console.note(String.valueOf(failure.getMessage()));
                    }
                });
    }
}
