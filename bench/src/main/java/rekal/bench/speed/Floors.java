package rekal.bench.speed;

import java.nio.file.Path;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import rekal.bench.corpus.Questions;
import rekal.bench.measure.Driver;
import rekal.bench.measure.InTurns;
import rekal.bench.measure.ResultTable;
import rekal.capture.store.SafeFiles;

/** How far the main figures are from the least that this design could take. */
public record Floors(Driver driver, ResultTable report) {
    private static final int ROUNDS = 21;

    public void run() {
        Trials trials = new Trials(driver);
        List<String> questions = Questions.texts();
        trials.warmUp(questions);
        IntToDoubleFunction search = number -> trials.search(questions.get(number));
        IntToDoubleFunction roundTrip = _ -> driver.refused("search", "-n", "0").millis();
        report.compared(
                "hybrid `search`, worker warm",
                InTurns.take(questions.size(), search, roundTrip),
                "the worker's refusal of a wrong option",
                "ms");
        report.compared(
                "append, commit, find",
                InTurns.take(
                        ROUNDS,
                        trials.appending(false),
                        round -> trials.commit("-c", "core.hooksPath=/dev/null") + roundTrip.applyAsDouble(round)),
                "a commit and that refusal",
                "ms");
        driver.cool();
        SafeFiles.delete(trials.growing());
        driver.rekal("index");
        report.compared(
                "hybrid `search`, no worker",
                InTurns.take(ROUNDS, search, _ -> driver.rekal("version").millis()),
                "`rekal version`",
                "ms");
        String[] hashing = Stream.concat(
                        Stream.of("hash-object", "--no-filters"),
                        driver.corpus().transcripts().stream().map(Path::toString))
                .toArray(String[]::new);
        report.compared(
                "first `init`",
                InTurns.take(
                        3,
                        _ -> trials.init().seconds(),
                        _ -> driver.run("git", hashing).millis() / 1000),
                "`git hash-object` of the transcripts",
                "s");
    }
}
