package rekal.search.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.text.Markdown;

/** A report as tables, which a terminal and Markdown lay out alike. */
final class ReportTables {
    private static final String CRITICAL_COLUMNS = "file,commits,added,removed,by agents,quick fixes";
    private static final String TOKEN_COLUMNS = "model,input,output,cache read,cache write";

    private ReportTables() {}

    static String title(Report report) {
        return report.subject().contains("@")
                ? "The work of " + report.subject()
                : "How this repository's code gets made";
    }

    static List<Report.Section> of(Report report) {
        Report.Figures total = report.total();
        List<Report.Figures> periods = new ArrayList<>(report.periods());
        if (periods.size() > 1) {
            periods.add(total);
        }
        String periodColumns = report.period().name().toLowerCase(Locale.ROOT)
                + ",commits,added,removed,by agents,share,alive,sessions,reverts,quick fixes";
        return Stream.of(
                        section("", periodColumns, periods, ReportTables::periodRow),
                        section("Critical paths", CRITICAL_COLUMNS, total.critical(), ReportTables::criticalRow),
                        section("Tokens", TOKEN_COLUMNS, total.tokens(), ReportTables::tokenRow),
                        section("Most discussed", "file,sessions", total.discussed(), ReportTables::rankedRow),
                        section("Most reworked", "file,commits", total.reworked(), ReportTables::rankedRow))
                .filter(section -> section.rows().size() > 1)
                .toList();
    }

    private static List<String> periodRow(Report.Figures period) {
        return cells(
                period.label(),
                period.commits(),
                period.added(),
                period.removed(),
                period.agentLines(),
                period.codeLines() == 0 ? "-" : Math.round(100 * period.agentShare()) + "%",
                period.alive(),
                period.sessions(),
                period.reverts(),
                period.quickFixes());
    }

    private static List<String> criticalRow(Report.Critical file) {
        return cells(file.path(), file.commits(), file.added(), file.removed(), file.agentLines(), file.quickFixes());
    }

    private static List<String> tokenRow(Report.Usage usage) {
        return cells(usage.model(), usage.input(), usage.output(), usage.cacheRead(), usage.cacheWrite());
    }

    private static List<String> rankedRow(Report.Ranked file) {
        return cells(file.path(), file.count());
    }

    private static <T> Report.Section section(
            String title, String columns, List<T> items, Function<T, List<String>> row) {
        Stream<List<String>> header = Stream.of(List.of(columns.split(",")));
        return new Report.Section(
                title, Stream.concat(header, items.stream().map(row)).toList());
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
