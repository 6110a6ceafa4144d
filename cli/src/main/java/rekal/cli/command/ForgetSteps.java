package rekal.cli.command;

import java.util.List;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.checkpoint.WorkerFiles;
import rekal.engine.core.Engine;
import rekal.engine.share.Sharing;

/** The steps that every form of {@code forget} takes around its erasure. */
record ForgetSteps(Engine engine, Console console, Consent consent, boolean json) {
    /** The worker has the index open that is about to be deleted. */
    void stopWorker() {
        new WorkerFiles(engine.store()).stop();
    }

    /** Those that still have text which this clone shared and has erased. */
    List<String> remotes() {
        return new Sharing(engine).awaitingRetraction();
    }

    /** Prints the outcome as JSON, or else in words. */
    void tell(ForgetView view, Runnable inWords) {
        if (json) {
            console.json(view);
        } else {
            inWords.run();
        }
    }

    /** Offers to take the text back from the {@link #remotes}, and names those that keep it. */
    void takeBack() {
        List<String> remotes = remotes();
        if (!remotes.isEmpty()
                && (consent.yes
                        || console.confirm(
                                        "This clone has shared some of it, or adopted packs that have it. Rewrite them on "
                                                + Text.oneLine(String.join(" and ", remotes)) + " now?")
                                .orElse(false))) {
            PushCommand.retract(engine, console);
        }
        remotes()
                .forEach(remote ->
                        console.note(remote + " and your teammates still have it. 'rekal push' takes it back."));
    }
}
