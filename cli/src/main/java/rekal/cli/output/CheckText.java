package rekal.cli.output;

import rekal.engine.check.CheckReport;
import rekal.search.check.Finding;
import rekal.search.why.Reason;

/** The findings of a check, for a person. */
public record CheckText(Console console, boolean explain) {
    private static final int LONGEST_CODE = 100;

    public void print(CheckReport report) {
        if (report.findings().isEmpty()) {
            console.print(
                    report.files() == 0
                            ? "No line has changed."
                            : "Nothing on record speaks against this change (" + Text.count(report.files(), "file")
                                    + ").");
        }
        for (int at = 0; at < report.findings().size(); at++) {
            if (at > 0) {
                console.print("");
            }
            print(report.findings().get(at));
        }
        if (report.more() > 0) {
            console.print("");
            console.print(console.styled(Style.DIM, report.more() + " more, with a higher --limit."));
        }
        if (!report.decisions().isEmpty()) {
            console.print("");
            console.print(console.styled(Style.BOLD, "Knowingly reversed by the conversation behind this change:"));
        }
        for (Finding decision : report.decisions()) {
            console.print("");
            print(decision);
        }
    }

    private void print(Finding finding) {
        console.print(console.styled(Style.NAME, Text.oneLine(finding.path()) + ":" + finding.line()) + ": "
                + console.styled(Style.BOLD, finding.kind().label()) + ": " + headlineOf(finding));
        console.print(
                SessionText.INDENT + console.styled(Style.CODE, Text.cut(Text.oneLine(finding.code()), LONGEST_CODE)));
        ReasonText reasons = new ReasonText(console, false, new StandingText(console));
        Reason reversal = finding.reversal();
        reasons.print(finding.reason(), reversal == null ? "" : "then");
        if (explain && !finding.shares().isEmpty()) {
            new QuoteText(console).score(finding.shares()).forEach(console::print);
        }
        if (reversal != null) {
            reasons.print(reversal, "now");
        }
    }

    private String headlineOf(Finding finding) {
        String commit =
                finding.commit() == null ? null : console.styled(Style.COMMIT, Text.shortHash(finding.commit()));
        return switch (finding.kind()) {
            case UNDOES -> commit == null ? "this was written for a reason" : commit + " wrote this for a reason";
            case BRINGS_BACK -> commit == null ? "this was turned down" : commit + " removed this";
            case OPEN -> "this code has a loose end";
        };
    }
}
