package rekal.bench.quality;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import rekal.bench.corpus.LabelledLine;
import rekal.bench.corpus.Phrase;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.capture.json.JsonText;

/** Holds what {@code rekal import} makes of Entire's branch, in a clone with no transcripts, against the staged transcripts. */
public record ImportQuality(Driver staged, Driver imported, ResultTable report) {
    /** The share of the lines by which the import may fall short. */
    private static final double TOLERANCE = 0.02;

    public void run() {
        staged.initWithoutModel();
        imported.initWithoutModel();
        imported.rekal("import", "entire/checkpoints");
        imported.rekal("index");
        Set<String> expected = sessions(staged);
        Set<String> found = sessions(imported);
        report.share(
                "staged sessions that the import has",
                expected.stream().filter(found::contains).count(),
                expected.size(),
                1);
        report.share(
                "imported sessions that are staged",
                found.stream().filter(expected::contains).count(),
                found.size(),
                0);
        List<LabelledLine> lines = LabelledLine.all().stream()
                .filter(line -> line.kind().equals("written"))
                .toList();
        long baseline = answered(staged, lines);
        report.share("`why` prints the reason, of `written` lines, when staged", baseline, lines.size(), 0);
        report.share(
                "the same when imported",
                answered(imported, lines),
                lines.size(),
                (double) baseline / lines.size() - TOLERANCE);
    }

    /** By their agents' ids, without subagents. */
    private static Set<String> sessions(Driver driver) {
        return driver.rekal("query", "--json", "SELECT native_id FROM session_records WHERE parent_native_id IS NULL")
                .output()
                .lines()
                .map(line -> JsonText.parse(line).text("native_id"))
                .collect(Collectors.toSet());
    }

    private static long answered(Driver driver, List<LabelledLine> lines) {
        return lines.stream()
                .filter(line -> Phrase.anyIn(
                        line.phrases(), driver.rekal("why", line.target()).output()))
                .count();
    }
}
