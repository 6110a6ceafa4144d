package rekal.search.report;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.text.Markdown;

/** A report as tables, which a terminal and Markdown lay out alike. */
final class ReportTables {

    private ReportTables() {}

    static String title(Report report) {
        return report.subject().contains("@")
                ? "The work of " + report.subject()
                : "How this repository's code gets made";
    }

    static List<Report.Section> of(Report report) {
        Report.Figures total = report.total();
        return Stream.of(
                        section(
                                "",
                                report.period().name().toLowerCase(Locale.ROOT)
                                        + ",commits,added,removed,by agents,share,alive,sessions,reverts,quick fixes",
                                Stream.concat(
                                                report.periods().stream(),
                                                report.periods().size() > 1 ? Stream.of(total) : Stream.empty())
                                        .map(row -> cells(
                                                row.label(),
                                                row.commits(),
                                                row.added(),
                                                row.removed(),
                                                row.agentLines(),
                                                row.codeLines() == 0 ? "-" : Math.round(100 * row.agentShare()) + "%",
                                                row.alive(),
                                                row.sessions(),
                                                row.reverts(),
                                                row.quickFixes()))),
                        section(
                                "Critical paths",
                                "file,commits,added,removed,by agents,quick fixes",
                                total.critical().stream()
                                        .map(file -> cells(
                                                file.path(),
                                                file.commits(),
                                                file.added(),
                                                file.removed(),
                                                file.agentLines(),
                                                file.quickFixes()))),
                        section(
                                "Tokens",
                                "model,input,output,cache read,cache write",
                                total.tokens().stream()
                                        .map(usage -> cells(
                                                usage.model(),
                                                usage.input(),
                                                usage.output(),
                                                usage.cacheRead(),
                                                usage.cacheWrite()))),
                        section(
                                "Most discussed",
                                "file,sessions",
                                total.discussed().stream().map(file -> cells(file.path(), file.count()))),
                        section(
                                "Most reworked",
                                "file,commits",
                                total.reworked().stream().map(file -> cells(file.path(), file.count()))))
                .filter(section -> section.rows().size() > 1)
                .toList();
    }

    private static Report.Section section(String title, String header, Stream<List<String>> rows) {
        return new Report.Section(
                title,
                Stream.concat(Stream.of(List.of(header.split(","))), rows).toList());
    }

    private static List<String> cells(Object... values) {
        return Stream.of(values)
                .map(value ->
                        value instanceof Long number ? String.format(Locale.ROOT, "%,d", number) : value.toString())
                .toList();
    }

    static String markdown(Report report) {
        StringBuilder text = new StringBuilder("# " + Markdown.inline(title(report)) + "\n");
        for (Report.Section section : of(report)) {
            text.append(section.title().isEmpty() ? "\n" : "\n## " + section.title() + "\n\n");
            for (int row = 0; row < section.rows().size(); row++) {
                List<String> cells = section.rows().get(row);
                text.append(cells.stream().map(Markdown::inline).collect(Collectors.joining(" | ", "| ", " |\n")));
                text.append(row == 0 ? "|---" + "|--:".repeat(cells.size() - 1) + "|\n" : "");
            }
        }
        return text + "\n" + Report.CAVEAT + "\n";
    }
}
