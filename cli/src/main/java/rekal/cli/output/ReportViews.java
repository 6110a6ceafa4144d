package rekal.cli.output;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.engine.report.Standing;
import rekal.search.report.Report;
import rekal.search.report.ReportTables;

/** A report as JSON and as text. */
public final class ReportViews {
    private ReportViews() {}

    public static Object of(Report report) {
        return Json.object(
                "subject",
                report.subject(),
                "head",
                report.head(),
                "period",
                report.period().name().toLowerCase(Locale.ROOT),
                "total",
                of(report.total()),
                "periods",
                report.periods().stream().map(ReportViews::of).toList(),
                "partial_commits",
                report.partial());
    }

    private static Object of(Report.Figures figures) {
        return Json.object(
                "period",
                figures.label(),
                "commits",
                figures.commits(),
                "lines_added",
                figures.added(),
                "lines_removed",
                figures.removed(),
                "code_lines",
                figures.codeLines(),
                "agent_lines",
                figures.agentLines(),
                "agent_share",
                Math.round(figures.agentShare() * 1000) / 1000.0,
                "agent_lines_alive",
                figures.alive(),
                "sessions",
                figures.sessions(),
                "reverts",
                figures.reverts(),
                "quick_fixes",
                figures.quickFixes(),
                "tokens",
                figures.tokens().stream()
                        .map(usage -> Json.object(
                                "model",
                                usage.model(),
                                "input",
                                usage.input(),
                                "output",
                                usage.output(),
                                "cache_read",
                                usage.cacheRead(),
                                "cache_write",
                                usage.cacheWrite()))
                        .toList(),
                "discussed",
                figures.discussed().stream()
                        .map(file -> Json.object("path", file.path(), "sessions", file.count()))
                        .toList(),
                "reworked",
                figures.reworked().stream()
                        .map(file -> Json.object("path", file.path(), "commits", file.count()))
                        .toList(),
                "critical",
                figures.critical().stream()
                        .map(file -> Json.object(
                                "path",
                                file.path(),
                                "commits",
                                file.commits(),
                                "lines_added",
                                file.added(),
                                "lines_removed",
                                file.removed(),
                                "agent_lines",
                                file.agentLines(),
                                "quick_fixes",
                                file.quickFixes()))
                        .toList());
    }

    public static Map<String, @Nullable Object> of(Standing standing) {
        return Json.object(
                "subject",
                standing.subject(),
                "status",
                standing.state().name().toLowerCase(Locale.ROOT),
                "last_sha",
                standing.lastSha(),
                "last_analyzed",
                standing.lastAnalyzed(),
                "new_commits",
                standing.newCommits(),
                "rewritten",
                standing.rewritten());
    }

    public static List<String> lines(Report report, Console console) {
        List<String> lines =
                new ArrayList<>(List.of(console.styled(Style.BOLD, Text.oneLine(ReportTables.title(report)))));
        for (ReportTables.Section section : ReportTables.of(report)) {
            lines.add("");
            if (!section.title().isEmpty()) {
                lines.add(console.styled(Style.BOLD, section.title()));
            }
            Table table = new Table().withNumbers();
            section.rows().forEach(row -> table.add(row.toArray(String[]::new)));
            List<String> rows = table.lines();
            rows.set(0, console.styled(Style.DIM, rows.getFirst()));
            lines.addAll(rows);
        }
        lines.addAll(List.of("", console.styled(Style.DIM, ReportTables.CAVEAT)));
        return lines;
    }
}
