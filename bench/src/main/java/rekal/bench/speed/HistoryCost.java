package rekal.bench.speed;

import java.util.List;
import java.util.function.ToDoubleFunction;
import rekal.bench.corpus.LongHistory;
import rekal.bench.measure.Driver;
import rekal.bench.measure.InTurns;
import rekal.bench.measure.ResultTable;
import rekal.capture.RekalException;
import rekal.testkit.Sandbox;

/** What a long history of commits costs, in turns with a short one. */
public record HistoryCost(Driver few, Driver many, ResultTable report) {
    public static final int FEW = 2_000;
    public static final int MANY = 200_000;

    private static final int STARTS = 5;
    private static final int REPORTS = 11;

    public void run() {
        List<Driver> both = List.of(many, few);
        both.forEach(driver -> {
            driver.run("git", "checkout", "--quiet", "-B", "measured", "long");
            driver.set("rekal.model", "minilm");
        });
        compare("first `init` and a `why` of a recent line", STARTS, HistoryCost::initAndWhy, 3);
        both.forEach(Driver::cool);
        report.alone("linking all that is left of them", many.rekal("log").millis() / 1000, "s");
        report.alone(
                "indexing them anew, with their messages", many.rekal("index").millis() / 1000, "s");
        few.rekal("index");
        compare("`search` with no worker, with standing", STARTS, HistoryCost::coldSearch, 3);
        report.alone("their first `report`", many.rekal("report").millis() / 1000, "s");
        few.rekal("report");
        compare("`report` after one new commit", REPORTS, HistoryCost::reportAfterACommit, 1.5);
    }

    private void compare(String what, int rounds, ToDoubleFunction<Driver> trial, double target) {
        InTurns taken = InTurns.take(rounds, _ -> trial.applyAsDouble(many), _ -> trial.applyAsDouble(few));
        report.atMost("200,000 commits: " + what, taken, "2,000", "ms", target);
    }

    private static double initAndWhy(Driver driver) {
        driver.rekal("clean", "--purge", "--yes");
        driver.set("rekal.background", "true");
        double init = driver.rekal("init").millis();
        Driver.Run why = driver.rekal("why", "--json", LongHistory.RECENT_LINE);
        driver.rekal("stop");
        if (!why.output().contains("a cold one loses the request")
                || !why.output().contains("\"stands\"")) {
            throw new RekalException("why did not give the reason and its standing: " + why.output());
        }
        return init + why.millis();
    }

    private static double coldSearch(Driver driver) {
        Driver.Run search = driver.rekal("search", "--json", "--mode", "keyword", "why wait for the cache");
        if (!search.output().contains("\"stands\"")) {
            throw new RekalException("search did not give the standing: " + search.output());
        }
        return search.millis();
    }

    private static double reportAfterACommit(Driver driver) {
        Sandbox.append(driver.corpus().repository().resolve("last.txt"), "retryOnce();\n");
        driver.run("git", "-c", "core.hooksPath=/dev/null", "commit", "--quiet", "--all", "-m", "Fix the wait");
        return driver.rekal("report").millis();
    }
}
