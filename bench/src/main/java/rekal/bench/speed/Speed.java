package rekal.bench.speed;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.bench.corpus.Corpus;
import rekal.bench.corpus.Questions;
import rekal.bench.corpus.Seeded;
import rekal.bench.measure.Driver;
import rekal.bench.measure.Part;
import rekal.bench.measure.ResultTable;
import rekal.bench.measure.Samples;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.models.LocalModel;
import rekal.models.hub.ModelFolder;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.TinyModel;

/** The run: which measurements are made, and what each is held against. */
public final class Speed {

    /** rekal, and the baselines that were given. */
    public record Programs(String rekal, Optional<Path> peer, Optional<Path> python) {}

    private static final int RUNS = 3;
    private static final int COLD_SAMPLE = 3;
    private static final int PEAK_MEGABYTES = 600;
    private static final int MINILM_DIMENSIONS = 384;

    private final Path clone;
    private final Path work;
    private final Programs programs;
    private final ResultTable report;
    private final List<String> questions = Questions.texts();
    private double peerMillis;

    public Speed(Path clone, Path work, Programs programs, ResultTable report) {
        this.clone = clone;
        this.work = work;
        this.programs = programs;
        this.report = report;
    }

    public void run(Corpus real, Set<Part> parts) throws IOException {
        LocalModel model = Passages.miniLm();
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
            double append = trials.appendCommitFind(false).median();
            report.alone(
                    "append a turn and an edit, commit, find",
                    trials.appendCommitFind(true).median(),
                    "ms");
            workerMemory(driver, "");
            if (parts.contains(Part.COMMIT)) {
                commits(trials);
            }
            if (parts.contains(Part.COLD)) {
                coldSearch(driver, trials, append);
            } else {
                report.alone("append, commit, find", append, "ms");
            }
            if (parts.contains(Part.BACKLOG)) {
                searchDuringBacklog(driver, trials, warm);
            }
            driver.cool();
            SafeFiles.delete(trials.growing());
            if (parts.contains(Part.TENFOLD)) {
                tenfold(real, model, turns.size(), init, warm, append);
            }
            if (parts.contains(Part.THOUSAND)) {
                thousandCommits();
            }
            if (parts.contains(Part.MILLION)) {
                millionTurns(turns, warm);
            }
        }
    }

    private Trials.Init firstCapture(Driver driver, Trials trials) {
        Trials.Init init = trials.init(RUNS);
        String what = "first `init`, " + driver.status().number("sessions") + " sessions";
        programs.peer()
                .ifPresentOrElse(
                        peer -> {
                            Samples seconds = new Samples();
                            for (int run = 0; run < RUNS; run++) {
                                SafeFiles.delete(driver.peerIndex());
                                seconds.add(driver.run(peer.toString(), "index").millis() / 1000);
                            }
                            report.atMost(what, init.seconds(), "peer's `index`", seconds.median(), "s", 1.0 / 3);
                        },
                        () -> report.alone(what, init.seconds(), "s"));
        report.limit("its peak memory", init.megabytes(), "MB", PEAK_MEGABYTES);
        return init;
    }

    private void embedding(Driver driver) throws IOException {
        Optional<Path> python = programs.python();
        double baseline = python.isPresent() ? PythonBaseline.tokensPerSecond(driver, python.get()) : 0;
        SafeFiles.delete(driver.store().resolve("vectors"));
        Driver.Run index = driver.watched("index", "--json");
        Json work = JsonText.parse(index.output());
        String what = "embedding in `rekal index`, " + work.number("new_vectors") + " passages";
        double speed = work.number("tokens")
                / Double.parseDouble(work.get("embedding_seconds").toString());
        if (python.isPresent()) {
            report.atLeast(what, speed, "Python", baseline, "tokens/s", 0.9);
        } else {
            report.alone(what, speed, "tokens/s");
        }
        report.limit("its peak memory", index.peakMegabytes(), "MB", PEAK_MEGABYTES);
    }

    private double warmSearch(Driver driver, Trials trials) {
        double warm = trials.warmSearches(questions).median();
        Samples java = new Samples();
        questions.forEach(_ -> java.add(driver.run(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-version")
                .millis()));
        report.atMost("hybrid `search`, worker warm", warm, "`java -version`", java.median(), "ms", 1);
        programs.peer()
                .ifPresent(peer -> report.atMost("the same", warm, "peer", peerSearch(driver, peer), "ms", 1.0 / 25));
        return warm;
    }

    private double peerSearch(Driver driver, Path peer) {
        Samples samples = new Samples();
        sample().forEach(question ->
                samples.add(driver.run(peer.toString(), "search", "--json", "--limit", "10", question)
                        .millis()));
        peerMillis = samples.median();
        return peerMillis;
    }

    /** For commands that take a second each: every third question. */
    private List<String> sample() {
        return IntStream.range(0, questions.size())
                .filter(number -> number % COLD_SAMPLE == 0)
                .mapToObj(questions::get)
                .toList();
    }

    private void workerMemory(Driver driver, String corpus) {
        long pid = driver.status().number("worker_pid");
        Driver.pause(8000);
        report.limit("the worker's peak memory" + corpus, Driver.megabytes(pid, "VmHWM"), "MB", PEAK_MEGABYTES);
        report.limit("the worker's idle memory" + corpus, Driver.megabytes(pid, "VmRSS"), "MB", 350);
    }

    private void commits(Trials trials) {
        for (boolean running : List.of(true, false)) {
            List<Samples> times = trials.commits(running);
            report.atMost(
                    "an empty commit, worker " + (running ? "running" : "not running"),
                    times.get(1).median(),
                    "no hooks",
                    times.get(0).median(),
                    "ms",
                    2.5);
        }
    }

    private void coldSearch(Driver driver, Trials trials, double append) {
        driver.cool();
        driver.rekal("index");
        double cold = trials.searches(sample()).median();
        String what = "hybrid `search`, no worker";
        programs.peer()
                .ifPresentOrElse(
                        _ -> report.atMost(what, cold, "peer", peerMillis, "ms", 1),
                        () -> report.alone(what, cold, "ms"));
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

    private void tenfold(Corpus real, LocalModel model, int realTurns, Trials.Init init, double warm, double append)
            throws IOException {
        try (Driver driver = new Driver(
                Corpus.obtain(work.resolve("tenfold"), clone, corpus -> Seeded.multiply(real, corpus, 10)),
                programs.rekal())) {
            Trials trials = new Trials(driver);
            Trials.Init large = trials.init(1);
            String size = String.format(
                    Locale.ROOT,
                    "%.1f times the turns",
                    (double) driver.status().number("turns") / realTurns);
            report.atMost(size + ": first `init`", large.seconds(), "real corpus", init.seconds(), "s", 11);
            report.atMost("its peak memory", large.megabytes(), "real corpus", init.megabytes(), "MB", 1.5);
            new Passages(new Store(driver.store())).generateVectors(model, MINILM_DIMENSIONS);
            report.atMost(
                    size + ", generated vectors: `search`, worker warm",
                    trials.warmSearches(questions).median(),
                    "real corpus",
                    warm,
                    "ms",
                    1.5);
            report.atMost(
                    size + ": append, commit, find",
                    trials.appendCommitFind(false).median(),
                    "real corpus",
                    append,
                    "ms",
                    1.5);
            workerMemory(driver, " there");
        }
    }

    private void thousandCommits() {
        SafeFiles.delete(work.resolve("thousand"));
        try (Driver driver = new Driver(Corpus.obtain(work.resolve("thousand"), clone, _ -> {}), programs.rekal())) {
            Trials trials = new Trials(driver);
            trials.init(1);
            driver.warm();
            List<Samples> hundreds = Stream.generate(Samples::new).limit(10).toList();
            ClaudeTranscript session = ClaudeTranscript.launched(
                    driver.corpus().home(), driver.corpus().repository());
            for (int commit = 0; commit < 1000; commit++) {
                session = commit % 20 == 0
                        ? ClaudeTranscript.launched(
                                driver.corpus().home(), driver.corpus().repository())
                        : session;
                session.time = Instant.now();
                session.assistant("The cache was read before it was filled, so step " + commit + " now waits for it.")
                        .edit(driver.corpus().repository().resolve("step.txt"), "wait(" + commit + ");");
                hundreds.get(commit / 100).add(trials.appendCommitFind(session));
            }
            double last = hundreds.getLast().median();
            report.atMost(
                    "1,000 small commits: the last hundred",
                    last,
                    "the first",
                    hundreds.getFirst().median(),
                    "ms",
                    1.5);
            report.atMost(
                    "the same",
                    last,
                    "the fastest hundred",
                    hundreds.stream().mapToDouble(Samples::median).min().orElseThrow(),
                    "ms",
                    1.5);
            driver.cool();
            report.limit(
                    "`data.db` after them",
                    driver.store().resolve("data.db").toFile().length() / 1e6,
                    "MB",
                    20);
        }
    }

    private void millionTurns(List<String> turns, double warm) throws IOException {
        try (Driver driver = new Driver(
                Corpus.obtain(work.resolve("million"), clone, corpus -> Seeded.draw(turns, corpus, 1_000_000)),
                programs.rekal())) {
            Trials trials = new Trials(driver);
            Trials.Init init = trials.init(1);
            report.alone(
                    "a million turns: first `init`, " + driver.status().number("passages") + " passages",
                    init.seconds(),
                    "s");
            report.alone("its peak memory", init.megabytes(), "MB");
            Set<String> words = questions.stream()
                    .flatMap(question ->
                            Stream.of(question.toLowerCase(Locale.ROOT).split("[^a-z]+")))
                    .collect(Collectors.toCollection(TreeSet::new));
            Path model =
                    new TinyModel(1, 1, words).writeTo(driver.corpus().folder().resolve("model"));
            driver.set("rekal.model", model.toString());
            new Passages(new Store(driver.store()))
                    .generateVectors(ModelFolder.open(model, List.of()), TinyModel.WIDTH);
            report.atMost(
                    "a million turns, generated 768-dimension vectors: `search`, worker warm",
                    trials.warmSearches(questions).median(),
                    "real corpus",
                    warm,
                    "ms",
                    3);
            report.alone(
                    "the worker's peak memory there",
                    Driver.megabytes(driver.status().number("worker_pid"), "VmHWM"),
                    "MB");
        }
    }
}
