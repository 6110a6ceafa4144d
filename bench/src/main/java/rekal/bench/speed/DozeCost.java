package rekal.bench.speed;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import rekal.bench.corpus.Questions;
import rekal.bench.measure.Driver;
import rekal.bench.measure.InTurns;
import rekal.bench.measure.ResultTable;
import rekal.bench.measure.Samples;
import rekal.capture.RekalException;
import rekal.capture.store.Store;
import rekal.testkit.ClaudeTranscript;

/** What a dozing worker costs, and what it saves the first question after a pause. The store must have its vectors. */
public final class DozeCost {
    private static final int PAUSES = 30;
    private static final int NEW_PROCESSES = 5;
    private static final int MOST_MEGABYTES = 150;

    private final Driver driver;
    private final Trials trials;
    private final Optional<Path> peer;
    private final ResultTable report;
    private final List<String> questions = Questions.texts();

    public DozeCost(Driver driver, Optional<Path> peer, ResultTable report) {
        this.driver = driver.with(Map.of("REKAL_IDLE_SECONDS", "2"));
        this.peer = peer;
        this.report = report;
        trials = new Trials(this.driver);
    }

    public void run() {
        driver.cool();
        peer.ifPresent(program -> driver.run(program.toString(), "index"));
        firstSearches();
        report.alone("the same as a process's very first", veryFirstSearches().median(), "ms");
        memory(false);
        memory(true);
    }

    /** The process is new, and answers nothing but these, so its code is no warmer than an occasional user's. */
    private void firstSearches() {
        driver.warm();
        awaitDoze();
        int step = questions.size() / PAUSES;
        IntToDoubleFunction afterPause = round -> {
            double millis = trials.search(questions.get(round * step));
            awaitDoze();
            return millis;
        };
        String what = "the first hybrid `search` after a pause";
        peer.ifPresentOrElse(
                program -> report.atMost(
                        what,
                        InTurns.take(PAUSES, afterPause, round -> trials.askPeer(program, questions.get(round * step))),
                        "peer",
                        "ms",
                        0.15),
                () -> report.alone(what, Samples.of(PAUSES, afterPause).median(), "ms"));
    }

    private Samples veryFirstSearches() {
        return Samples.of(NEW_PROCESSES, round -> {
            driver.cool();
            driver.warm();
            awaitDoze();
            return trials.search(questions.get(round * 7 + 1));
        });
    }

    /** A warm worker is read after it has been quiet for long enough to shrink its heap. A capture also loads the ledger's library. */
    private void memory(boolean captures) {
        Driver patient = driver.with(Map.of("REKAL_IDLE_SECONDS", "10"));
        patient.cool();
        patient.warm();
        long pid = patient.status().number("worker_pid");
        Samples warm = new Samples();
        Samples dozing = new Samples();
        for (int round = 0; round < 2; round++) {
            if (captures) {
                new Trials(patient)
                        .appendCommitFind(ClaudeTranscript.launched(
                                driver.corpus().home(), driver.corpus().repository()));
            }
            questions.subList(round * 75, round * 75 + 75).forEach(new Trials(patient)::search);
            Driver.pause(8000);
            warm.add(Driver.megabytes(pid, "VmRSS"));
            awaitDoze();
            dozing.add(Driver.megabytes(pid, "VmRSS"));
        }
        if (patient.status().number("worker_pid") != pid) {
            throw new RekalException("the worker's process did not last");
        }
        report.atMost(
                "resident memory while dozing, after searches" + (captures ? " and captures" : ""),
                new InTurns(dozing, warm),
                "warm",
                "MB",
                0.5);
        report.limit("the most while dozing", dozing.percentile(100), "MB", MOST_MEGABYTES);
    }

    private void awaitDoze() {
        // A worker that has just answered is still to start, and one that has just left its store is still to let go.
        Driver.pause(500);
        for (int tries = 0; !Files.exists(new Store(driver.store()).workerDozing()); tries++) {
            if (tries == 1200) {
                throw new RekalException("the worker does not doze in " + driver.store());
            }
            Driver.pause(50);
        }
        Driver.pause(500);
    }
}
