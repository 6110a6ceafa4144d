package rekal.bench.speed;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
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

    private static final int SHORT_WORD = 3;
    private static final int COMMITS = 60;
    static final int APPENDS = 40;
    private static final int LARGE_TRANSCRIPT = 30 << 20;
    private static final int OUTPUT_BYTES = 30_000;

    private final Driver driver;
    private int markers;

    Trials(Driver driver) {
        this.driver = driver;
    }

    /** Runs {@code rekal init} on no store, as a newcomer does, and stops the worker that it starts. */
    Init init() {
        driver.set("rekal.model", "minilm");
        driver.set("rekal.background", "true");
        SafeFiles.delete(growing());
        driver.rekal("clean", "--purge", "--yes");
        Driver.Run init = driver.watched("init");
        driver.rekal("stop");
        return new Init(init.millis() / 1000, init.peakMegabytes());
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

    double commit(String... settings) {
        return driver.run(
                        "git",
                        Stream.concat(
                                        Stream.of(settings),
                                        Stream.of("commit", "--quiet", "--allow-empty", "-m", "Measure"))
                                .toArray(String[]::new))
                .millis();
    }

    /** The answer must have come from words and meaning together. */
    double search(String question) {
        Driver.Run search = driver.rekal("search", "--json", "-n", "10", "--", question);
        if (!JsonText.parse(search.output()).text("mode").equals("hybrid")) {
            throw new RekalException("a search was not hybrid: " + search.output());
        }
        return search.millis();
    }

    double askPeer(Path peer, String question) {
        return driver.run(peer.toString(), "search", "--json", "--limit", "10", question)
                .millis();
    }

    /** Has a new worker answer as many other searches: the subjects of commits, less all but the shortest words of the questions. */
    void warmUp(List<String> questions) {
        driver.cool();
        driver.warm();
        Set<String> asked = questions.stream()
                .flatMap(Trials::words)
                .filter(word -> word.length() > SHORT_WORD)
                .collect(Collectors.toSet());
        List<List<String>> others = driver.run("git", "log", "--no-merges", "--format=%s")
                .output()
                .lines()
                .map(subject ->
                        words(subject).filter(word -> !asked.contains(word)).toList())
                .filter(words -> words.stream()
                                .filter(word -> word.length() > SHORT_WORD)
                                .count()
                        > 1)
                .distinct()
                .limit(questions.size())
                .toList();
        if (others.size() < questions.size()) {
            throw new RekalException(
                    "too few commits to warm up with in " + driver.corpus().repository());
        }
        others.forEach(words -> search(String.join(" ", words)));
    }

    private static Stream<String> words(String text) {
        return Stream.of(text.toLowerCase(Locale.ROOT).split("[^a-z]+"));
    }

    Samples warmSearches(List<String> questions) {
        warmUp(questions);
        return Samples.of(questions.size(), number -> search(questions.get(number)));
    }

    /** Each trial appends a turn to a 30 MB transcript, commits, and finds the turn. With an edit, links have to be renewed too. */
    IntToDoubleFunction appending(boolean withEdit) {
        ClaudeTranscript session =
                new ClaudeTranscript(growing(), "growing", driver.corpus().repository());
        while (growing().toFile().length() < LARGE_TRANSCRIPT) {
            session.assistant("Reading the next file.")
                    .shell("cat notes.txt", "a line of output\n".repeat(OUTPUT_BYTES / 18));
        }
        driver.warm();
        IntToDoubleFunction trial = round -> {
            session.time = Instant.now();
            if (withEdit) {
                session.edit(
                        driver.corpus().repository().resolve("README.md"), "Round " + round + " of the measurement.");
            }
            double millis = appendCommitFind(session);
            Driver.pause(500);
            return millis;
        };
        Samples _ = Samples.of(APPENDS / 4, round -> trial.applyAsDouble(-round));
        return trial;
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
