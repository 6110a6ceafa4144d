package rekal.cli.command;

import java.util.Optional;
import picocli.CommandLine.Command;
import rekal.capture.RekalException;
import rekal.capture.ingest.CaptureReport;
import rekal.cli.output.Console;
import rekal.engine.Rekal;

@Command(
        description = {
            "Capture what is new in the agents' transcripts, at HEAD.",
            "The hooks do this after every commit. With nothing new it writes nothing and prints nothing."
        },
        footer = "  rekal checkpoint")
final class CheckpointCommand extends Action {
    @Override
    int run(Invocation invocation, Console console) {
        try (Rekal rekal = invocation.open()) {
            finish(rekal, rekal.checkpoint(console.progress()), console);
            return DONE;
        }
    }

    /** Reports a capture, and sees to its vectors: in the background, or here and now where the settings allow none. */
    static void finish(Rekal rekal, Optional<CaptureReport> capture, Console console) {
        if (capture.isEmpty()) {
            console.note("capture is paused. Resume it with 'git config --unset rekal.enabled'.");
            return;
        }
        CaptureReport report = capture.get();
        report.problems().forEach(console::note);
        report.warnings().forEach(console::note);
        if (report.sessions() > 0) {
            console.note(report.sessions() + " session(s) captured");
            seeToVectors(rekal, console);
        }
    }

    static void seeToVectors(Rekal rekal, Console console) {
        if (rekal.wakeWorker()) {
            return;
        }
        try {
            rekal.link(console.progress());
            rekal.embed(console.progress());
        } catch (RekalException failure) {
            console.note("the new turns have no vectors yet: " + failure.getMessage());
        }
    }
}
