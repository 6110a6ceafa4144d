package rekal.bench.speed;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import rekal.bench.corpus.Corpus;
import rekal.bench.corpus.Questions;
import rekal.bench.corpus.Recordings;
import rekal.bench.measure.Driver;
import rekal.bench.measure.InTurns;
import rekal.bench.measure.Part;
import rekal.bench.measure.ResultTable;
import rekal.bench.measure.Samples;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;

/** The run: which measurements are made, and what each is held against. */
public final class Speed {

    /** rekal, and the baselines that were given. */
    public record Programs(String rekal, Optional<Path> peer, Optional<Path> python) {}

    private static final int RUNS = 3;
    private static final int COLD_SAMPLE = 3;
    static final int PEAK_MEGABYTES = 600;

    private final Path clone;
    private final Path work;
    private final Programs programs;
    private final ResultTable report;
    private final List<String> questions = Questions.texts();

    public Speed(Path clone, Path work, Programs programs, ResultTable report) {
        this.clone = clone;
        this.work = work;
        this.programs = programs;
        this.report = report;
    }

    public void run(Corpus real, Set<Part> parts) throws IOException {

        try (Driver driver = new Driver(real, programs.rekal())) {

            Trials trials = new Trials(driver);
            Trials.Init init = firstCapture(driver, trials);
            List<String> turns = driver.rekal("query", "--json", "SELECT content FROM turns ORDER BY ts, content")
                    .output()
                    .lines()
                    .map(line -> JsonText.parse(line).text("content"))
                    .toList();
            if (parts.contains(Part.EMBED)) {
                embedding(driver);
            }
            driver.embed();
            double warm = warmSearch(driver, trials);
            double append = Samples.of(Trials.APPENDS, trials.appending(false)).median();
            report.alone(
                    "append a turn and an edit, commit, find",
                    Samples.of(Trials.APPENDS, trials.appending(true)).median(),
                    "ms");
            workerMemory(driver, "", report);
            if (parts.contains(Part.COMMIT)) {
                commits(driver);
            }
            if (parts.contains(Part.COLD)) {
                coldSearch(driver, trials, append);
            } else {
                report.alone("append, commit, find", append, "ms");
            }
            Growth growth = new Growth(driver, trials, clone, work, report);
            if (parts.contains(Part.TENFOLD)) {
                growth.tenfold(init);
            }
            if (parts.contains(Part.MILLION)) {
                growth.millionTurns(turns);
            }
            if (parts.contains(Part.BACKLOG)) {
                searchDuringBacklog(driver, trials, warm);
            }
            driver.cool();
            SafeFiles.delete(trials.growing());
            if (parts.contains(Part.THOUSAND)) {
                growth.thousandCommits();
            }
            if (parts.contains(Part.SESSION)) {
                growth.longSession(turns);
            }
        }
    }

    private Trials.Init firstCapture(Driver driver, Trials trials) {
        Samples seconds = new Samples();
        Samples memory = new Samples();
        for (int run = 1; run <= RUNS; run++) {
            Trials.Init init = trials.init();
            seconds.add(init.seconds());
            memory.add(init.megabytes());
            String what = "first `init`, " + driver.status().number("sessions") + " sessions, run " + run;
            SafeFiles.delete(driver.peerIndex());
            programs.peer()
                    .ifPresentOrElse(
                            peer -> report.atMost(
                                    what,
                                    init.seconds(),
                                    "peer's `index`",
                                    driver.run(peer.toString(), "index").millis() / 1000,
                                    "s",
                                    0.33),
                            () -> report.alone(what, init.seconds(), "s"));
        }
        report.limit("its peak memory", memory.median(), "MB", PEAK_MEGABYTES);
        return new Trials.Init(seconds.median(), memory.median());
    }

    private void embedding(Driver driver) throws IOException {
        Optional<Path> python = programs.python();
        double baseline = python.isPresent() ? PythonBaseline.tokensPerSecond(driver, python.get()) : 0;
        SafeFiles.delete(driver.store().resolve("vectors"));
        Driver.Run index = driver.watched("index", "--json");
        Json work = JsonText.parse(index.output());
        String what = "embedding in `rekal index`, " + work.number("new_vectors") + " passages";
        double speed = tokensPerSecond(work);
        if (python.isPresent()) {
            report.atLeast(what, speed, "Python", baseline, "tokens/s", 0.9);
        } else {
            report.alone(what, speed, "tokens/s");
        }
        report.limit("its peak memory", index.peakMegabytes(), "MB", PEAK_MEGABYTES);
    }

    static double tokensPerSecond(Json work) {
        return work.number("tokens")
                / Double.parseDouble(work.get("embedding_seconds").toString());
    }

    private double warmSearch(Driver driver, Trials trials) {
        trials.warmUp(questions);
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        InTurns taken = InTurns.take(
                questions.size(),
                number -> trials.search(questions.get(number)),
                _ -> driver.run(java, "-version").millis());
        report.atMost("hybrid `search`, worker warm", taken, "`java -version`", "ms", 1);
        programs.peer().ifPresent(peer -> {
            trials.warmUp(questions);
            report.atMost("the same", againstPeer(trials, peer), "peer", "ms", 0.025);
        });
        return taken.measured().median();
    }

    private InTurns againstPeer(Trials trials, Path peer) {
        List<String> asked = sample();
        return InTurns.take(
                asked.size(),
                number -> trials.search(asked.get(number)),
                number -> trials.askPeer(peer, asked.get(number)));
    }

    /** For commands that take a second each: every third question. */
    private List<String> sample() {
        return IntStream.range(0, questions.size())
                .filter(number -> number % COLD_SAMPLE == 0)
                .mapToObj(questions::get)
                .toList();
    }

    static void workerMemory(Driver driver, String corpus, ResultTable report) {
        long pid = driver.status().number("worker_pid");
        Driver.pause(8000);
        report.limit("the worker's peak memory" + corpus, Driver.megabytes(pid, "VmHWM"), "MB", PEAK_MEGABYTES);
        report.limit("the worker's idle memory" + corpus, Driver.megabytes(pid, "VmRSS"), "MB", 350);
    }

    /** In a repository of its own, since git itself is slower where the other parts have committed. */
    private void commits(Driver vectors) {
        SafeFiles.delete(work.resolve("commits"));
        try (Driver driver =
                vectors.in(Corpus.obtain(work.resolve("commits"), clone, corpus -> Recordings.stage(clone, corpus)))) {
            driver.initWithVectorsOf(vectors);
            driver.rekal("index");
            for (boolean running : List.of(true, false)) {
                List<Samples> times = new Trials(driver).commits(running);
                report.atMost(
                        "an empty commit, worker " + (running ? "running" : "not running"),
                        new InTurns(times.get(1), times.get(0)),
                        "no hooks",
                        "ms",
                        1.6);
            }
        }
    }

    private void coldSearch(Driver driver, Trials trials, double append) {
        driver.cool();
        driver.rekal("index");
        String what = "hybrid `search`, no worker";
        Optional<InTurns> taken = programs.peer().map(peer -> againstPeer(trials, peer));
        double cold = taken.map(InTurns::measured)
                .orElseGet(() -> Samples.of(sample().size(), number -> trials.search(sample().get(number))))
                .median();
        taken.ifPresentOrElse(
                both -> report.atMost(what, both, "peer", "ms", 0.3), () -> report.alone(what, cold, "ms"));
        report.atMost("append, commit, find", append, "that search", cold, "ms", 0.3);
    }

    private void searchDuringBacklog(Driver driver, Trials trials, double idle) {
        driver.cool();
        SafeFiles.delete(driver.store().resolve("vectors"));
        driver.warm();
        while (driver.status().number("embedded") == 0) {
            Driver.pause(200);
        }
        double busy = trials.warmSearches(questions).percentile(95);
        Json status = driver.status();
        if (status.number("embedded") == status.number("passages")) {
            throw new RekalException("the backlog was gone before the searches were");
        }
        report.atMost("`search` while embedding, 95th percentile", busy, "idle median", idle, "ms", 4);
    }
}
