package rekal.cli.command;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rekal.capture.RekalException;
import rekal.capture.ingest.CaptureReport;
import rekal.cli.output.Console;
import rekal.cli.watch.CaptureSchedule;
import rekal.engine.Installation;
import rekal.engine.agents.KnownAgents;
import rekal.engine.core.Engine;
import rekal.engine.snapshot.Snapshots;

@Command(
        description = {
            "Capture between commits, until you stop it.",
            "Captures whenever a transcript has grown by enough or has gone quiet, so that work that is never committed is kept too."
        },
        footer = {"  rekal watch", "  rekal watch --tokens 2000 --quiet-for 10", "  rekal watch --once"})
final class WatchCommand extends Action {
    private static final Duration LOOK = Duration.ofSeconds(1);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(10);

    @Option(
            names = "--tokens",
            paramLabel = "N",
            description = "Capture when a transcript has grown by N tokens, of four characters (default: 10000).")
    int tokens = 10_000;

    @Option(
            names = "--quiet-for",
            paramLabel = "SECONDS",
            description = "Capture when a changed transcript has been still this long (default: 30).")
    int seconds = 30;

    @Option(names = "--once", description = "Capture what is there, at no commit, and end.")
    boolean once;

    @Option(names = "--freeze", description = "Also take a snapshot of the work tree at each capture.")
    boolean freeze;

    private List<String> problems = List.of();

    @Override
    int run(Invocation invocation, Console console) {
        CaptureSchedule watch = new CaptureSchedule(
                atLeast(1, tokens, "--tokens"), Duration.ofSeconds(atLeast(1, seconds, "--quiet-for")));
        try (Engine engine = invocation.open()) {
            look(engine, watch, console);
            if (!once) {
                console.note("watching for new turns. Ctrl-C ends it, and nothing is lost.");
            }
            for (Duration pause = LOOK; !once && new Installation(engine).isSetUp(); ) {
                Thread.sleep(pause);
                try {
                    pause = LOOK;
                    look(engine, watch, console);
                } catch (RekalException failure) {
                    console.note(String.valueOf(failure.getMessage()));
                    pause = AFTER_FAILURE;
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        return DONE;
    }

    /** A problem that lasts is told once. */
    private void look(Engine engine, CaptureSchedule watch, Console console) {
        if (watch.isDue(KnownAgents.transcriptsOf(engine.requireLedger()), Instant.now())) {
            Optional<CaptureReport> capture = CheckpointCommand.captureNewTurns(engine, console);
            List<String> known = problems;
            problems = capture.map(CaptureReport::problems).orElse(known);
            watch.captured();
            if (freeze
                    && (once || capture.filter(report -> report.sessions() > 0).isPresent())) {
                console.note("froze "
                        + new Snapshots(engine.requireLedger())
                                .freeze("watch", () -> {})
                                .shortId());
            }
            CheckpointCommand.finish(
                    engine,
                    capture.map(report -> new CaptureReport(
                            report.sessions(),
                            report.warnings(),
                            report.problems().stream()
                                    .filter(problem -> !known.contains(problem))
                                    .toList())),
                    console);
        }
    }
}
