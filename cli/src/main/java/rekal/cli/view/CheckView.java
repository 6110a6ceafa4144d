package rekal.cli.view;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.engine.check.CheckReport;
import rekal.search.check.Finding;
import rekal.search.why.Explanation;
import rekal.search.why.Reason;

/** A check as JSON. */
public final class CheckView {
    private CheckView() {}

    public static Map<String, @Nullable Object> of(CheckReport report, boolean explain) {
        return Json.object(
                "findings",
                report.findings().stream().map(finding -> of(finding, explain)).toList(),
                "decisions",
                report.decisions().stream().map(finding -> of(finding, explain)).toList(),
                "more",
                report.more());
    }

    private static Map<String, @Nullable Object> of(Finding finding, boolean explain) {
        Map<String, @Nullable Object> fields = Json.object(
                "kind", finding.kind().label(),
                "path", finding.path(),
                "line", finding.line(),
                "code", finding.code(),
                "commit", finding.commit());
        fields.putAll(of(finding.reason()));
        if (finding.reversal() != null) {
            fields.put("reversal", of(finding.reversal()));
        }
        if (explain) {
            fields.put("explain", finding.shares());
        }
        return fields;
    }

    private static Map<String, @Nullable Object> of(Reason reason) {
        Explanation.Place place = reason.place();
        String source =
                reason.role() == null ? reason.kind().label() : reason.role().label();
        return Json.object(
                "text",
                reason.text(),
                "source",
                source,
                "author",
                reason.author(),
                "ts",
                JsonTimes.of(reason.time()),
                "session_id",
                place == null ? null : place.sessionId(),
                "turn",
                place == null ? null : place.turn());
    }
}
