package rekal.bench.speed;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.bench.corpus.Corpus;
import rekal.bench.corpus.Questions;
import rekal.bench.corpus.Seeded;
import rekal.bench.measure.Driver;
import rekal.bench.measure.InTurns;
import rekal.bench.measure.ResultTable;
import rekal.bench.measure.Samples;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.models.hub.ModelFolder;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.TinyModel;

/** What more turns and more commits cost, in turns with the real corpus. */
record Growth(Driver real, Trials onReal, Path source, Path work, ResultTable report) {
    private static final int MINILM_DIMENSIONS = 384;
    private static final int MILLION_PEAK_MEGABYTES = 700;
    private static final String AGAINST = "real corpus";

    void tenfold(Trials.Init init) throws IOException {
        SafeFiles.delete(onReal.growing());
        try (Driver driver = real.in(
                Corpus.obtain(work.resolve("tenfold"), source, corpus -> Seeded.multiply(real.corpus(), corpus, 10)))) {
            Trials trials = new Trials(driver);
            Trials.Init large = trials.init();
            String size = String.format(
                    Locale.ROOT,
                    "%.1f times the turns",
                    (double) driver.status().number("turns") / real.status().number("turns"));
            report.atMost(size + ": first `init`", large.seconds(), AGAINST, init.seconds(), "s", 11);
            report.atMost("its peak memory", large.megabytes(), AGAINST, init.megabytes(), "MB", 1.5);
            new Passages(new Store(driver.store())).generateVectors(Passages.miniLm(), MINILM_DIMENSIONS);
            report.atMost(
                    size + ", generated vectors: `search`, worker warm", warmSearches(trials), AGAINST, "ms", 1.5);
            report.atMost(
                    size + ": append, commit, find",
                    InTurns.take(Trials.APPENDS, trials.appending(false), onReal.appending(false)),
                    AGAINST,
                    "ms",
                    1.2);
            Speed.workerMemory(driver, " there", report);
        }
    }

    private InTurns warmSearches(Trials trials) {
        List<String> questions = Questions.texts();
        onReal.warmUp(questions);
        trials.warmUp(questions);
        return InTurns.take(
                questions.size(),
                number -> trials.search(questions.get(number)),
                number -> onReal.search(questions.get(number)));
    }

    void thousandCommits() {
        SafeFiles.delete(work.resolve("thousand"));
        try (Driver driver = real.in(Corpus.obtain(work.resolve("thousand"), source, _ -> {}))) {
            Trials trials = new Trials(driver);
            trials.init();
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

    void millionTurns(List<String> turns) throws IOException {
        try (Driver driver = real.in(
                Corpus.obtain(work.resolve("million"), source, corpus -> Seeded.draw(turns, corpus, 1_000_000)))) {
            Trials trials = new Trials(driver);
            Trials.Init init = trials.init();
            report.alone(
                    "a million turns: first `init`, " + driver.status().number("passages") + " passages",
                    init.seconds(),
                    "s");
            report.alone("its peak memory", init.megabytes(), "MB");
            Set<String> words = Questions.texts().stream()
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
                    warmSearches(trials),
                    AGAINST,
                    "ms",
                    1.6);
            report.limit(
                    "the worker's peak memory there",
                    Driver.megabytes(driver.status().number("worker_pid"), "VmHWM"),
                    "MB",
                    MILLION_PEAK_MEGABYTES);
        }
    }

    /** One session of 50,000 turns against one of 10,000. The capture of a few turns stands for the start-up. */
    void longSession(List<String> turns) {
        List<Driver> drivers = Stream.of(2, 10_000, 50_000)
                .map(size -> real.in(Corpus.withoutCode(
                        work.resolve("session" + size), corpus -> Seeded.drawSession(turns, corpus, 0, size))))
                .toList();
        List<Samples> seconds =
                Stream.generate(Samples::new).limit(drivers.size()).toList();
        for (int round = 0; round < 5; round++) {
            for (int at = 0; at < drivers.size(); at++) {
                Driver driver = drivers.get(at);
                driver.set("rekal.model", "none");
                driver.rekal("clean", "--purge", "--yes");
                seconds.get(at).add(driver.processorSeconds("init"));
                driver.rekal("stop");
            }
        }
        double start = seconds.getFirst().median();
        report.atMost(
                "first capture of a session of 50,000 turns, processor time beyond start-up",
                seconds.getLast().median() - start,
                "10,000 turns",
                seconds.get(1).median() - start,
                "s",
                5.5);
    }
}
