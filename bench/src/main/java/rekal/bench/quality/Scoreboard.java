package rekal.bench.quality;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** Gathers each system's answers to one set of questions, and lays them out as Markdown tables. */
final class Scoreboard {
    private static final int RESAMPLES = 2000;

    private final Map<String, List<Answer>> systems = new LinkedHashMap<>();

    void add(String system, List<Answer> answers) {
        systems.computeIfAbsent(system, _ -> new ArrayList<>()).addAll(answers);
    }

    List<Answer> answers(String system, Predicate<Answer> wanted) {
        return systems.getOrDefault(system, List.of()).stream().filter(wanted).toList();
    }

    List<Answer> answerable(String system) {
        return answers(system, answer -> answer.question().isAnswerable());
    }

    String bySystemAndKind(String title) {
        StringBuilder table = new StringBuilder("| " + title
                + " | kind | n | hit@1 | hit@5 | MRR | turn shown | tokens |\n" + "|---".repeat(8) + "|\n");
        for (String system : systems.keySet()) {
            table.append(row(system, "all", answerable(system)));
            answerable(system).stream()
                    .collect(Collectors.groupingBy(
                            answer -> answer.question().kind(), TreeMap::new, Collectors.toList()))
                    .forEach((kind, answers) -> table.append(row("", kind, answers)));
        }
        return table.toString();
    }

    private static String row(String system, String kind, List<Answer> answers) {
        boolean prints = answers.stream().anyMatch(answer -> answer.tokens() > 0);
        return row(
                system,
                kind,
                "" + answers.size(),
                estimate(answers, answer -> answer.hit(1)),
                estimate(answers, answer -> answer.hit(5)),
                estimate(answers, Answer::reciprocalRank),
                prints ? estimate(answers, answer -> answer.turnShown() ? 1 : 0) : "",
                prints
                        ? ""
                                + Math.round(answers.stream()
                                        .mapToInt(Answer::tokens)
                                        .average()
                                        .orElse(0))
                        : "");
    }

    private static String row(String... cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }

    /** The gain from each signal: the figure with it, less the figure without. */
    String bySignal(String title, String system) {
        List<Answer> answers = answerable(system);
        StringBuilder table = new StringBuilder(
                "| " + title + ", " + system + ": gain from | hit@1 | hit@5 | MRR |\n" + "|---".repeat(4) + "|\n");
        answers.stream()
                .flatMap(answer -> answer.ranksWithout().keySet().stream())
                .distinct()
                .sorted()
                .forEach(signal -> table.append(row(
                        signal,
                        estimate(
                                answers,
                                answer -> answer.hit(1) - answer.without(signal).hit(1)),
                        estimate(
                                answers,
                                answer -> answer.hit(5) - answer.without(signal).hit(5)),
                        estimate(
                                answers,
                                answer -> answer.reciprocalRank()
                                        - answer.without(signal).reciprocalRank()))));
        return table.toString();
    }

    /** A mean, and the interval that holds 95% of the means of resampled questions. */
    static <T> String estimate(List<T> answers, ToDoubleFunction<T> measure) {
        double[] values = answers.stream().mapToDouble(measure).toArray();
        SplittableRandom random = new SplittableRandom(0);
        double[] means = DoubleStream.generate(() -> random.ints(values.length, 0, values.length)
                        .mapToDouble(at -> values[at])
                        .average()
                        .orElse(0))
                .limit(RESAMPLES)
                .sorted()
                .toArray();
        return String.format(
                Locale.ROOT,
                "%.3f (%.2f to %.2f)",
                Arrays.stream(values).average().orElse(0),
                means[RESAMPLES / 40],
                means[RESAMPLES - 1 - RESAMPLES / 40]);
    }
}
