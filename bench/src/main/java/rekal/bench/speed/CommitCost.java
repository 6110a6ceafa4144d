package rekal.bench.speed;

import java.time.Instant;
import java.util.List;
import rekal.bench.measure.Driver;
import rekal.bench.measure.InTurns;
import rekal.bench.measure.ResultTable;
import rekal.capture.store.SafeFiles;
import rekal.testkit.ClaudeTranscript;

/** Times commits with this build and an earlier one, in turns. Each has a corpus of its own, in which nothing was committed before. */
public record CommitCost(Driver now, Driver earlier, ResultTable report) {
    private static final int COMMITS = 100;
    private static final int COLD_COMMITS = 30;
    private static final String AGAINST = "the earlier build";

    /** One build, and a session in its repository that says something before each commit. */
    private record Side(Driver driver, ClaudeTranscript session) {
        static Side of(Driver driver) {
            driver.set("rekal.model", "none");
            driver.rekal("init");
            // Returns once every commit is linked, so that the worker is idle.
            driver.rekal("index");
            driver.warm();
            return new Side(
                    driver,
                    ClaudeTranscript.launched(
                            driver.corpus().home(), driver.corpus().repository()));
        }

        double commit(int number) {
            session.time = Instant.now();
            session.human("Make change " + number).assistant("It is made.");
            return driver.run("git", "commit", "--quiet", "--allow-empty", "-m", "Change " + number)
                    .millis();
        }

        /** Returns how long that took. It then lets the worker finish, which would otherwise slow the other side. */
        double awaitCapture() {
            long start = System.nanoTime();
            while (!SafeFiles.list(driver.store().resolve("queue")).isEmpty()) {
                Driver.pause(2);
            }
            double millis = (System.nanoTime() - start) / 1e6;
            Driver.pause(300);
            return millis;
        }

        double warmCommit(int number) {
            double millis = commit(number);
            awaitCapture();
            return millis;
        }

        double untilCaptured(int number) {
            return commit(number) + awaitCapture();
        }

        double coldCommit(int number) {
            double millis = warmCommit(number);
            driver.rekal("stop");
            return millis;
        }
    }

    public void run() {
        Side ours = Side.of(now);
        Side theirs = Side.of(earlier);
        report.atMost(
                "a commit, worker running",
                InTurns.take(COMMITS, ours::warmCommit, theirs::warmCommit),
                AGAINST,
                "ms",
                1);
        report.compared(
                "from the commit until it is captured",
                InTurns.take(COMMITS, ours::untilCaptured, theirs::untilCaptured),
                AGAINST,
                "ms");
        List.of(now, earlier).forEach(driver -> driver.rekal("stop"));
        report.atMost(
                "a commit, worker not running",
                InTurns.take(COLD_COMMITS, ours::coldCommit, theirs::coldCommit),
                AGAINST,
                "ms",
                1);
    }
}
