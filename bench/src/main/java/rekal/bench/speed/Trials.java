package rekal.bench.speed;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import rekal.bench.measure.Driver;
import rekal.bench.measure.Samples;
import rekal.capture.RekalException;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.testkit.ClaudeTranscript;

/** The single measurements, each on one corpus. */
final class Trials {
    /** The time and memory of a first capture. */
    record Init(double seconds, double megabytes) {}

    private static final int COMMITS = 60;
    private static final int APPENDS = 40;
    private static final int LARGE_TRANSCRIPT = 30 << 20;
    private static final int OUTPUT_BYTES = 30_000;

    private final Driver driver;
    private int markers;

    Trials(Driver driver) {
        this.driver = driver;
    }

    /** Runs {@code rekal init} on no store, as a newcomer does, and stops the worker that it starts. */
    Init init(int runs) {
        Samples seconds = new Samples();
        Samples memory = new Samples();
        driver.set("rekal.model", "minilm");
        driver.set("rekal.background", "true");
        SafeFiles.delete(growing());
        for (int run = 0; run < runs; run++) {
            driver.rekal("clean", "--purge", "--yes");
            Driver.Run init = driver.watched("init");
            driver.rekal("stop");
            seconds.add(init.millis() / 1000);
            memory.add(init.peakMegabytes());
        }
        return new Init(seconds.median(), memory.median());
    }

    /** Times an empty commit without hooks and with them, in turn. Returns the two. */
    List<Samples> commits(boolean workerRunning) {
        Samples bare = new Samples();
        Samples hooked = new Samples();
        driver.warm();
        for (int commit = 0; commit < COMMITS; commit++) {
            if (!workerRunning) {
                driver.rekal("stop");
            }
            Driver.pause(150);
            // Whichever goes first finds the processor cold, so one that is not timed does.
            commit("-c", "core.hooksPath=/dev/null");
            bare.add(commit("-c", "core.hooksPath=/dev/null"));
            hooked.add(commit());
        }
        return List.of(bare, hooked);
    }

    private double commit(String... settings) {
        return driver.run(
                        "git",
                        Stream.concat(
                                        Stream.of(settings),
                                        Stream.of("commit", "--quiet", "--allow-empty", "-m", "Measure"))
                                .toArray(String[]::new))
                .millis();
    }

    /** Asks every question once. Each answer must have come from words and meaning together. */
    Samples searches(List<String> questions) {
        Samples samples = new Samples();
        for (String question : questions) {
            Driver.Run search = driver.rekal("search", "--json", "-n", "10", "--", question);
            if (!JsonText.parse(search.output()).text("mode").equals("hybrid")) {
                throw new RekalException("a search was not hybrid: " + search.output());
            }
            samples.add(search.millis());
        }
        return samples;
    }

    /** With a worker that has answered a round of other questions: the same words, backwards. */
    Samples warmSearches(List<String> questions) {
        driver.warm();
        searches(questions.stream()
                .map(question -> String.join(" ", List.of(question.split(" ")).reversed()))
                .toList());
        return searches(questions);
    }

    /** Appends a turn to a 30 MB transcript, commits, and finds the turn. With an edit, links have to be renewed too. */
    Samples appendCommitFind(boolean withEdit) {
        ClaudeTranscript session =
                new ClaudeTranscript(growing(), "growing", driver.corpus().repository());
        while (growing().toFile().length() < LARGE_TRANSCRIPT) {
            session.assistant("Reading the next file.")
                    .shell("cat notes.txt", "a line of output\n".repeat(OUTPUT_BYTES / 18));
        }
        driver.warm();
        Samples samples = new Samples();
        for (int round = -APPENDS / 4; round < APPENDS; round++) {
            session.time = Instant.now();
            if (withEdit) {
                session.edit(
                        driver.corpus().repository().resolve("README.md"), "Round " + round + " of the measurement.");
            }
            double millis = appendCommitFind(session);
            if (round >= 0) {
                samples.add(millis);
            }
            Driver.pause(500);
        }
        return samples;
    }

    double appendCommitFind(ClaudeTranscript session) {
        String marker = "marker" + markers++;
        long start = System.nanoTime();
        session.human("Please look into " + marker + ", which fails when the cache is cold.");
        commit();
        String found = driver.rekal("search", "--mode", "keyword", marker).output();
        double millis = (System.nanoTime() - start) / 1e6;
        if (!found.contains(marker)) {
            throw new RekalException("the turn just committed was not found");
        }
        return millis;
    }

    Path growing() {
        return driver.corpus().transcriptFolder().resolve("growing.jsonl");
    }
}
