package rekal.cli.view;

import java.util.List;
import java.util.Locale;
import rekal.search.report.Report;

/** The JSON of {@code report}. */
public record ReportView(
        String subject, String head, String period, Figures total, List<Figures> periods, long partialCommits) {
    record Figures(
            String period,
            long commits,
            long linesAdded,
            long linesRemoved,
            long codeLines,
            long agentLines,
            double agentShare,
            long agentLinesAlive,
            long sessions,
            long reverts,
            long quickFixes,
            List<Report.Usage> tokens,
            List<Discussed> discussed,
            List<Reworked> reworked,
            List<Critical> critical) {}

    record Discussed(String path, long sessions) {}

    record Reworked(String path, long commits) {}

    record Critical(String path, long commits, long linesAdded, long linesRemoved, long agentLines, long quickFixes) {}

    public static ReportView of(Report report) {
        return new ReportView(
                report.subject(),
                report.head(),
                report.period().name().toLowerCase(Locale.ROOT),
                figures(report.total()),
                report.periods().stream().map(ReportView::figures).toList(),
                report.partial());
    }

    private static Figures figures(Report.Figures figures) {
        return new Figures(
                figures.label(),
                figures.commits(),
                figures.added(),
                figures.removed(),
                figures.codeLines(),
                figures.agentLines(),
                Math.round(figures.agentShare() * 1000) / 1000.0,
                figures.alive(),
                figures.sessions(),
                figures.reverts(),
                figures.quickFixes(),
                figures.tokens(),
                figures.discussed().stream()
                        .map(file -> new Discussed(file.path(), file.count()))
                        .toList(),
                figures.reworked().stream()
                        .map(file -> new Reworked(file.path(), file.count()))
                        .toList(),
                figures.critical().stream().map(ReportView::critical).toList());
    }

    private static Critical critical(Report.Critical file) {
        return new Critical(
                file.path(), file.commits(), file.added(), file.removed(), file.agentLines(), file.quickFixes());
    }
}
