package rekal.cli.command;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.cli.output.CheckText;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.cli.view.CheckView;
import rekal.engine.Installation;
import rekal.engine.check.CheckReport;
import rekal.engine.check.CheckRequest;
import rekal.engine.check.Checks;
import rekal.engine.check.Reviews;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;

@Command(
        description = {
            "Tell what a change undoes, what it brings back, and which loose ends it touches.",
            "With no range, it compares the work tree with the point where its branch left the main one."
        },
        footer = {"  rekal check", "  rekal check --staged --exit-code", "  rekal check main..HEAD --markdown"})
final class CheckCommand extends Action {
    @Parameters(
            arity = "0..1",
            paramLabel = "A..B|COMMIT",
            description = "What B has changed since it left A, or what one commit changed.")
    @Nullable
    String target;

    @Option(
            names = {"--staged", "--cached"},
            description = "Check what the next commit would change.")
    boolean staged;

    @Option(names = "--limit", paramLabel = "N", description = "At most so many findings (default: 5).")
    int limit = 5;

    @Option(names = "--exit-code", description = "Exit with 1 if there is a finding.")
    boolean exitCode;

    @Option(
            names = "--markdown",
            description =
                    "For a pull request: also what was asked for, decided and rejected. It has only what 'rekal push' would share.")
    boolean markdown;

    @Option(names = "--explain", description = "Show what each finding's score is made of.")
    boolean explain;

    @Option(names = "--json", description = "Print the findings as JSON.")
    boolean json;

    @Override
    int run(Invocation invocation, Console console) {
        CheckRequest request = new CheckRequest(target, staged, atLeast(1, limit, "--limit"));
        try (Engine engine = invocation.open()) {
            ReadView view = engine.read(console.progress(), console::note);
            CheckReport report = markdown ? review(request, view, console) : check(request, view, console);
            console.flush();
            new Installation(engine).wakeWorker();
            return exitCode && !report.findings().isEmpty() ? NOTHING : DONE;
        }
    }

    private CheckReport check(CheckRequest request, ReadView view, Console console) {
        CheckReport report = new Checks(view).of(request);
        if (json) {
            console.json(CheckView.of(report, explain));
        } else {
            new CheckText(console, explain).print(report);
        }
        return report;
    }

    private CheckReport review(CheckRequest request, ReadView view, Console console) {
        Reviews.Review review = new Reviews(view).of(request);
        if (json) {
            Map<String, @Nullable Object> fields = CheckView.of(review.report(), explain);
            fields.put("text", review.markdown());
            console.json(fields);
        } else if (review.markdown().isEmpty()) {
            console.print("Nothing that is shared bears on this change.");
        } else {
            Text.safe(review.markdown()).lines().forEach(console::print);
        }
        review.notes().stream().filter(note -> !view.notes().contains(note)).forEach(console::note);
        return review.report();
    }
}
