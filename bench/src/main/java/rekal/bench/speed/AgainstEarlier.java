package rekal.bench.speed;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import rekal.bench.corpus.LabelledLine;
import rekal.bench.corpus.Questions;
import rekal.bench.measure.Driver;
import rekal.bench.measure.InTurns;
import rekal.bench.measure.ResultTable;
import rekal.bench.measure.Samples;
import rekal.bench.quality.ReasonQuality;

/** Times commands with this build and an earlier one, in turns, each in a copy of the corpus. Both have their vectors already. */
public record AgainstEarlier(Driver now, Driver earlier, ResultTable report) {
    private static final double AT_MOST = 1.1;
    private static final int SLOW_ROUNDS = 5;
    private static final int ROUNDS = 20;

    public void run() {
        Map<Driver, Trials> trials = Map.of(now, new Trials(now), earlier, new Trials(earlier));
        compare(
                "first `init`",
                SLOW_ROUNDS,
                driver -> _ -> 1000 * requireNonNull(trials.get(driver)).init().seconds());
        List.of(now, earlier).forEach(ReasonQuality::prepare);

        List<String> questions = Questions.texts();
        List<String> lines =
                LabelledLine.all().stream().map(LabelledLine::target).toList();
        List<String> files = lines.stream()
                .map(line -> line.replaceFirst(":\\d+$", ""))
                .distinct()
                .toList();
        List<String> sessions = Questions.all().stream()
                .flatMap(question -> question.sessions().stream().sorted())
                .distinct()
                .toList();
        warm("search", questions);
        warm("why", lines);
        warm("blame", files);
        warm("digest", sessions);
        warm("digest --since 2026-02-08");
        warm("digest HEAD~40..HEAD");
        warm("log");
        warm("freeze");
        compare(
                "append a turn to a 30 MB transcript, commit, find it",
                Trials.APPENDS,
                driver -> requireNonNull(trials.get(driver)).appending(false));

        List.of(now, earlier).forEach(Driver::cool);
        compare(
                "`search`, no worker",
                ROUNDS,
                driver -> round ->
                        driver.rekal("search", "--", questions.get(round)).millis());
        compare(
                "`why`, no worker",
                ROUNDS,
                driver -> round -> driver.rekal("why", lines.get(round)).millis());
        for (String command : List.of("version", "freeze", "report", "checkpoint")) {
            compare(
                    "`" + command + "`, no worker",
                    ROUNDS,
                    driver -> _ -> driver.rekal(command).millis());
        }
        compare("`verify`", SLOW_ROUNDS, driver -> _ -> driver.rekal("verify").millis());
    }

    private void warm(String command, List<String> operands) {
        warm(command, operands.size(), round -> List.of(command, "--", operands.get(round)));
    }

    private void warm(String commandLine) {
        warm(commandLine, ROUNDS, _ -> List.of(commandLine.split(" ")));
    }

    /** Each worker first answers all rounds once. */
    private void warm(String what, int rounds, IntFunction<List<String>> arguments) {
        compare("`" + what + "`, worker warm", rounds, driver -> {
            IntToDoubleFunction trial = round ->
                    driver.rekal(arguments.apply(round).toArray(String[]::new)).millis();
            Samples _ = Samples.of(rounds, trial);
            return trial;
        });
    }

    private void compare(String what, int rounds, Function<Driver, IntToDoubleFunction> trial) {
        report.atMost(
                what, InTurns.take(rounds, trial.apply(now), trial.apply(earlier)), "the earlier build", "ms", AT_MOST);
    }
}
