package rekal.cli.view;

import java.util.Locale;
import rekal.engine.report.ReportState;

/** The JSON of {@code report check}. */
public record StandingView(
        String subject, String status, String lastSha, String lastAnalyzed, int newCommits, boolean rewritten) {
    public static StandingView of(ReportState standing) {
        return new StandingView(
                standing.subject(),
                standing.state().name().toLowerCase(Locale.ROOT),
                standing.lastSha(),
                standing.lastAnalyzed(),
                standing.newCommits(),
                standing.rewritten());
    }
}
