package rekal.bench.quality;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.capture.json.JsonText;

/** Searches for a line of each of some failures. A session is right if any of its failures printed that line. */
public record ErrorSearch(Driver driver, ResultTable report) {
    private static final int DRAWN = 100;

    public void run() {
        Map<String, List<String>> lines = new Contestants(driver)
                .texts(
                        "SELECT native_id, error AS text FROM diagnostics JOIN sessions s ON s.id = session_id ORDER BY ts, line_number");
        List<List<String>> failures = new ArrayList<>(new Contestants(driver)
                .texts(
                        "SELECT concat(ts, cmd_prefix) AS native_id, error AS text FROM diagnostics ORDER BY line_number")
                .values());
        Random random = new Random(1);
        Collections.shuffle(failures, random);
        long found = failures.stream()
                .limit(DRAWN)
                .map(failure -> failure.get(random.nextInt(failure.size())))
                .filter(line ->
                        JsonText.parse(driver.rekal("search", "--json", "-n", "1", "--", line)
                                        .output())
                                .get("results")
                                .items()
                                .stream()
                                .anyMatch(hit -> lines.getOrDefault(
                                                hit.get("session").text("native_id"), List.of())
                                        .contains(line)))
                .count();
        report.alone("failures with lines that are kept", failures.size(), "");
        report.share(
                "a search for one of those lines puts its session first", found, Math.min(DRAWN, failures.size()), 0.9);
    }
}
