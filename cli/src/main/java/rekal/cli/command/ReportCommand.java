package rekal.cli.command;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.capture.RekalException;
import rekal.cli.output.Console;
import rekal.cli.output.ReportText;
import rekal.cli.output.Text;
import rekal.cli.output.TextTable;
import rekal.cli.request.Choices;
import rekal.cli.view.ReportView;
import rekal.cli.view.StandingView;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;
import rekal.engine.report.ReportState;
import rekal.engine.report.Reports;
import rekal.search.report.Period;
import rekal.search.report.Report;

@Command(
        description = {
            "Tell how the code gets made: commits, lines by agents, sessions, tokens, rework.",
            "It reads each commit once, and saves as it goes. The figures describe work, and do not rate people."
        },
        customSynopsis = "rekal report [check | status] [OPTIONS]",
        footer = {
            "  rekal report",
            "  rekal report --author dev@example.com --period month",
            "  rekal report --period 2026-Q1 --markdown",
            "  rekal report check"
        })
final class ReportCommand extends Action {
    private static final String USUAL_PERIOD = "quarter";

    @Parameters(
            arity = "0..1",
            paramLabel = "ACTION",
            description = "check: is the report current? status: list every subject.")
    @Nullable
    String action;

    @Option(
            names = "--author",
            paramLabel = "EMAIL",
            description = "One author's work, by address or name, and by the mailmap.")
    @Nullable
    String author;

    @Option(
            names = "--period",
            paramLabel = "PERIOD",
            description = "week, month, quarter (default) or year; or one, such as 2026-Q1.")
    String period = USUAL_PERIOD;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Keep the reports' files in this folder, not in the store.")
    @Nullable
    String out;

    @Option(names = "--markdown", description = "Print the report as Markdown.")
    boolean markdown;

    @Option(names = "--json", description = "Print the report as JSON.")
    boolean json;

    private record StatusList(List<StandingView> subjects) {}

    @Override
    int run(Invocation invocation, Console console) {
        if (json && markdown) {
            throw new RekalException("give --json or --markdown, not both.");
        }
        if (action != null
                && (markdown || !period.equals(USUAL_PERIOD) || (author != null && action.equals("status")))) {
            throw new RekalException(
                    "'report check' takes --author, --out and --json, and 'report status' the last two.");
        }
        try (Engine engine = invocation.open()) {
            ReadView view = engine.read(console.progress(), console::note);
            Reports reports = out == null
                    ? new Reports(view)
                    : new Reports(view, invocation.environment().resolve(out));
            if (action != null) {
                return Choices.oneOf(List.of("check", "status"), action, "the action")
                                .equals("check")
                        ? check(reports.check(author), console)
                        : status(reports.status(), console);
            }
            String label = period.toUpperCase(Locale.ROOT);
            Optional<Period> named = Period.ofLabel(label);
            if (named.isEmpty() && Choices.names(Period.values()).stream().noneMatch(period::equalsIgnoreCase)) {
                throw new RekalException(
                        "--period is week, month, quarter or year, or one such as 2026-Q1 or 2026-03; not '" + period
                                + "'.");
            }
            Report report = reports.run(
                    author,
                    named.orElseGet(() -> Choices.oneOf(Period.values(), period, "--period")),
                    named.isPresent() ? label : null);
            if (json) {
                console.json(ReportView.of(report));
            } else if (report.periods().isEmpty()) {
                console.note("there is no commit or session" + (author == null ? "" : " of " + author)
                        + (named.isPresent() ? " in " + label : "") + " to report on.");
            } else {
                console.page(
                        markdown ? Text.safe(report.markdown()).lines().toList() : ReportText.lines(report, console));
            }
            if (report.partial() > 0) {
                console.note(
                        Text.count(report.partial(), "commit") + " count with no lines: this clone lacks their files.");
            }
            return report.periods().isEmpty() ? NOTHING : DONE;
        }
    }

    private int check(ReportState standing, Console console) {
        StandingView view = StandingView.of(standing);
        if (json) {
            console.json(view);
        } else {
            console.print(standing.state().name());
            Stream.of(
                            "status=" + view.status(),
                            "last_sha=" + view.lastSha(),
                            "last_analyzed=" + view.lastAnalyzed(),
                            "new_commits=" + view.newCommits())
                    .map(Text::oneLine)
                    .forEach(console::print);
        }
        if (standing.rewritten()) {
            console.note(
                    "the history was rewritten, or this is another branch: HEAD does not reach the last commit analysed.");
        }
        return DONE;
    }

    private int status(List<ReportState> subjects, Console console) {
        if (json) {
            console.json(new StatusList(subjects.stream().map(StandingView::of).toList()));
        } else if (subjects.isEmpty()) {
            console.note("there is no report yet. 'rekal report' makes one.");
        } else {
            TextTable table = new TextTable().add("subject", "status", "last commit", "analysed", "new commits");
            subjects.forEach(subject -> table.add(
                    subject.subject(),
                    subject.state() + (subject.rewritten() ? " (rewritten)" : ""),
                    Text.shortHash(subject.lastSha()),
                    subject.lastAnalyzed(),
                    Text.grouped(subject.newCommits())));
            table.lines().forEach(console::print);
        }
        return subjects.isEmpty() ? NOTHING : DONE;
    }
}
