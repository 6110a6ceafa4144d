package rekal.bench.check;

import java.util.List;
import rekal.bench.measure.Driver;
import rekal.bench.measure.InTurns;
import rekal.bench.measure.ResultTable;

/** Times {@code check} of real commits and a search for their subjects, in turns, with a warm worker and the whole history. */
record CheckCost(Driver driver, ResultTable report) {
    private static final int WARM_UP = 20;
    private static final double AT_MOST = 5;

    /** The worker warms up on the last commits, and the first are timed. */
    void run(String what, List<DrawnCommit> commits, int rounds) {
        for (DrawnCommit commit : commits.reversed().stream()
                .limit(Math.min(WARM_UP, commits.size() / 2))
                .toList()) {
            Findings.of(driver, commit.range());
            search(commit);
        }
        InTurns taken = InTurns.take(
                Math.min(rounds, commits.size() / 2),
                round -> driver.rekal("check", commits.get(round).range()).millis(),
                round -> search(commits.get(round)));
        report.atMost(what, taken, "a warm search with no model", "ms", AT_MOST);
        report.alone("the same, 95th percentile", taken.measured().percentile(95), "ms");
    }

    private double search(DrawnCommit commit) {
        return driver.rekal("search", "--", commit.subject()).millis();
    }
}
