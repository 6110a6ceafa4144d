package rekal.cli.output;

import java.util.ArrayList;
import java.util.List;
import rekal.search.report.Report;

/** A report as text. */
public final class ReportText {
    private ReportText() {}

    public static List<String> lines(Report report, Console console) {
        List<String> lines = new ArrayList<>(List.of(console.styled(Style.BOLD, Text.oneLine(report.title()))));
        for (Report.Section section : report.sections()) {
            lines.add("");
            if (!section.title().isEmpty()) {
                lines.add(console.styled(Style.BOLD, section.title()));
            }
            TextTable table = new TextTable().withNumbers();
            section.rows().forEach(row -> table.add(row.toArray(String[]::new)));
            List<String> rows = table.lines();
            rows.set(0, console.styled(Style.DIM, rows.getFirst()));
            lines.addAll(rows);
        }
        lines.addAll(List.of("", console.styled(Style.DIM, Report.CAVEAT)));
        return lines;
    }
}
