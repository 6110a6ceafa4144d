package rekal.bench.speed;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * The time that a worker takes for its first backlog, with this build and an earlier one. They work in turns: the bench holds the other's
 * lock on its vectors.
 *
 * @param model what {@code rekal.model} is set to
 * @param every each corpus keeps one of so many transcripts
 */
public record BacklogCost(Driver now, Driver earlier, String model, int every, ResultTable report) {
    private static final int TURN_MILLIS = 30_000;
    private static final int POLL_MILLIS = 500;

    /** No passage takes this long, so a file that has not grown for this time may be finished. */
    private static final int QUIET_MILLIS = 5000;

    /** One build's worker, which waits until it is given a turn. */
    private static final class Side {
        private final Driver driver;
        private final Store store;
        private FileMutex.Held lock;
        private long millis;
        private boolean done;

        Side(Driver driver) {
            this.driver = driver;
            store = new Store(driver.store());
            lock = store.lock(Store.Lock.VECTORS).exclusive();
            driver.warm();
        }

        void takeTurn() {
            if (done) {
                return;
            }
            long start = System.currentTimeMillis();
            lock.close();
            do {
                Driver.pause(POLL_MILLIS);
            } while (System.currentTimeMillis() - start < TURN_MILLIS
                    && (lastWrite() < start || System.currentTimeMillis() - lastWrite() < QUIET_MILLIS));
            lock = store.lock(Store.Lock.VECTORS).exclusive();
            long end = System.currentTimeMillis();
            Json status = driver.status();
            done = status.number("embedded") == status.number("passages");
            if (!done && lastWrite() < start) {
                throw new RekalException("no vector was computed in a whole turn: see " + store.folder() + "/log");
            }
            millis += (done ? Math.max(start, lastWrite()) : end) - start;
        }

        private long lastWrite() {
            return SafeFiles.list(store.vectors()).stream()
                    .mapToLong(file -> file.toFile().lastModified())
                    .max()
                    .orElse(0);
        }
    }

    public void run() {
        List<Side> sides = List.of(prepared(now), prepared(earlier));
        while (!sides.stream().allMatch(side -> side.done)) {
            sides.forEach(Side::takeTurn);
        }
        sides.forEach(side -> side.lock.close());
        report.atMost(
                "the worker's first backlog with " + model + ", "
                        + earlier.status().number("passages") + " passages",
                sides.getFirst().millis / 1000.0,
                "the earlier build",
                sides.getLast().millis / 1000.0,
                "s",
                0.65);
        report.share(
                "the passages that get a vector",
                now.status().number("passages"),
                earlier.status().number("passages"),
                0);
    }

    /** With its commits linked, so that only the vectors are left to do. */
    private Side prepared(Driver driver) {
        List<Path> transcripts = driver.corpus().transcripts();
        IntStream.range(0, transcripts.size())
                .filter(at -> at % every != 0)
                .forEach(at -> SafeFiles.delete(transcripts.get(at)));
        driver.set("rekal.background", "false");
        driver.set("rekal.model", "none");
        driver.rekal("init");
        driver.rekal("index");
        driver.set("rekal.model", model);
        return new Side(driver);
    }
}
