package rekal.bench.speed;

import java.nio.file.Path;
import rekal.bench.corpus.TeamHistory;
import rekal.bench.measure.Driver;
import rekal.bench.measure.InTurns;
import rekal.bench.measure.ResultTable;
import rekal.capture.RekalException;
import rekal.capture.json.JsonText;

/** What a sync costs in a large team with a year of packs, against the same with one teammate. */
public record TeamCost(String rekal, int teammates, ResultTable report) {
    private static final int ROUNDS = 9;
    private static final double TARGET = 1.5;

    /** A clone of a team's repository. */
    private record Side(TeamHistory team, Driver driver) {
        Driver.Run firstSync(int teammates) {
            driver.cool();
            driver.set("rekal.model", "none");
            driver.rekal("init");
            return requirePacks(driver.watched("sync", "--json"), (long) teammates * TeamHistory.PACKS_A_YEAR);
        }

        double syncOfOnePack() {
            team.pushOne();
            return requirePacks(driver.rekal("sync", "--json"), 1).millis();
        }

        /** A worker links after the sync has returned. {@code why} waits for that, so it falls into neither side's time. */
        double syncAndSettle() {
            double millis = syncOfOnePack();
            driver.rekal("why", "HEAD");
            return millis;
        }

        private static Driver.Run requirePacks(Driver.Run sync, long packs) {
            if (JsonText.parse(sync.output()).number("turns") != packs * TeamHistory.TURNS_A_PACK
                    || JsonText.parse(sync.output()).number("notes") != packs) {
                throw new RekalException("a sync did not bring " + packs + " packs: " + sync.output());
            }
            return sync;
        }
    }

    public void run(Path folder) {
        TeamHistory few = new TeamHistory(folder.resolve("one"), 1, 2 * ROUNDS);
        TeamHistory many = new TeamHistory(folder.resolve("many"), teammates, 2 * ROUNDS);
        try (Driver ofFew = new Driver(few.corpus(), rekal);
                Driver ofMany = new Driver(many.corpus(), rekal)) {
            Side one = new Side(few, ofFew);
            Side all = new Side(many, ofMany);
            tellFirst("one teammate", one.firstSync(1));
            tellFirst(teammates + " teammates", all.firstSync(teammates));
            report.atMost(
                    "`sync` of one new pack, with " + teammates + " teammates and no worker",
                    InTurns.take(ROUNDS, _ -> all.syncOfOnePack(), _ -> one.syncOfOnePack()),
                    "with one",
                    "ms",
                    TARGET);
            ofFew.warm();
            ofMany.warm();
            report.atMost(
                    "the same with a worker",
                    InTurns.take(ROUNDS, _ -> all.syncAndSettle(), _ -> one.syncAndSettle()),
                    "with one",
                    "ms",
                    TARGET);
        }
    }

    private void tellFirst(String team, Driver.Run sync) {
        report.alone("the first `sync`, with " + team, sync.millis() / 1000, "s");
        report.alone("its memory", sync.peakMegabytes(), "MB");
    }
}
