package rekal.cli.command;

import java.util.Optional;
import java.util.function.BiConsumer;
import picocli.CommandLine.Command;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.ingest.CaptureReport;
import rekal.cli.output.Console;
import rekal.engine.Installation;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.core.Engine;
import rekal.engine.core.Indexing;

@Command(
        description = {
            "Capture what is new in the agents' transcripts, at HEAD.",
            "The hooks do this after every commit. With nothing new it writes nothing and prints nothing."
        },
        footer = "  rekal checkpoint")
final class CheckpointCommand extends Action {
    @Override
    int run(Invocation invocation, Console console) {
        try (Engine engine = invocation.open()) {
            finish(engine, new Checkpointer(engine.requireLedger()).atHead(console.progress()), console);
            return DONE;
        }
    }

    /** Captures new turns without tying them to a commit. Empty while capture is paused. */
    static Optional<CaptureReport> captureNewTurns(Engine engine, Console console) {
        return new Checkpointer(engine.requireLedger()).ifEnabled("watch", console.progress());
    }

    /** Reports a capture, and sees to its vectors: in the background, or here and now where the settings allow none. */
    static void finish(Engine engine, Optional<CaptureReport> capture, Console console) {
        if (capture.isEmpty()) {
            console.note("capture is paused. Resume it with 'git config --unset rekal.enabled'.");
            return;
        }
        CaptureReport report = capture.get();
        report.problems().forEach(console::note);
        report.warnings().forEach(console::note);
        if (report.sessions() > 0) {
            console.note(report.sessions() + " session(s) captured");
            linkAndEmbed(engine, console);
        }
    }

    static void linkAndEmbed(Engine engine, Console console) {
        linkAndEmbed(engine, console, Indexing::link);
    }

    static void linkAndEmbed(Engine engine, Console console, BiConsumer<Indexing, Progress> linking) {
        if (new Installation(engine).wakeWorker()) {
            return;
        }
        try {
            Indexing indexing = new Indexing(engine);
            linking.accept(indexing, console.progress());
            indexing.indexCommits(console.progress());
            indexing.embed(console.progress());
        } catch (RekalException failure) {
            console.note("the new turns have no vectors yet: " + failure.getMessage());
        }
    }
}
