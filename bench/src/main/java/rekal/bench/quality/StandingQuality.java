package rekal.bench.quality;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import rekal.bench.corpus.Phrase;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.text.Resources;

/**
 * Searches for the words of each model-labelled statement, and compares the standing of the quote that has them with the label. A
 * statement that no quote has counts as not marked.
 */
public record StandingQuality(Driver driver, ResultTable report) {
    private static final Set<String> MARKS = Set.of("replaced", "never-landed");

    /** {@code half} is the parity of its session's place among the labelled ones. */
    private record Outcome(int half, String label, String standing, boolean rightCommit) {
        boolean isMarked() {
            return MARKS.contains(standing);
        }
    }

    /** On entireio/cli, with targets. */
    public void run() {
        List<Outcome> outcomes = outcomes("entireio-cli-standing.model-labelled.jsonl");
        report("", outcomes, true);
        for (int half = 0; half < 2; half++) {
            int parity = half;
            report(
                    half == 0 ? "the first half: " : "the other half: ",
                    outcomes.stream()
                            .filter(outcome -> outcome.half() == parity)
                            .toList(),
                    false);
        }
        share("open ends that were done and are marked", outcomes, Set.of("done"), Outcome::isMarked, 0);
        share("those still open that are marked", outcomes, Set.of("still-open"), Outcome::isMarked, 0);
    }

    /** On another repository, with those of the other labels whose sessions it has. */
    public void runElsewhere() {
        report(driver.corpus().folder().getFileName() + ": ", outcomes("others-standing.model-labelled.jsonl"), false);
    }

    private void report(String prefix, List<Outcome> outcomes, boolean withTargets) {
        Set<String> replaced = Set.of("replaced");
        share(prefix + "dead decisions that are marked", outcomes, MARKS, Outcome::isMarked, withTargets ? 0.75 : 0);
        share(prefix + "`replaced` ones", outcomes, replaced, Outcome::isMarked, withTargets ? 0.66 : 0);
        share(prefix + "with the labelled commit", outcomes, replaced, Outcome::rightCommit, 0);
        share(
                prefix + "standing decisions that are not marked",
                outcomes,
                Set.of("stands"),
                outcome -> !outcome.isMarked(),
                withTargets ? 0.92 : 0);
    }

    private void share(
            String what, List<Outcome> outcomes, Set<String> labels, Predicate<Outcome> counts, double target) {
        List<Outcome> some = outcomes.stream()
                .filter(outcome -> labels.contains(outcome.label()))
                .toList();
        if (!some.isEmpty()) {
            report.share(what, some.stream().filter(counts).count(), some.size(), target);
        }
    }

    private List<Outcome> outcomes(String resource) {
        driver.rekal("init");
        driver.rekal("log");
        driver.warm();
        Map<String, List<String>> turns = new Contestants(driver)
                .texts("SELECT native_id, content AS text FROM turns JOIN sessions s ON s.id = session_id");
        List<Json> labels = Resources.text(Phrase.class, resource)
                .lines()
                .map(JsonText::parse)
                .filter(label -> turns.containsKey(label.text("session")))
                .toList();
        List<String> sessions =
                labels.stream().map(label -> label.text("session")).distinct().toList();
        return labels.stream()
                .map(label -> {
                    Json quote = quoteOf(label, turns.getOrDefault(label.text("session"), List.of()));
                    return new Outcome(
                            sessions.indexOf(label.text("session")) % 2,
                            label.text("standing"),
                            quote.text("standing"),
                            quote.text("standing_commit").equals(label.text("commit")));
                })
                .toList();
    }

    /** An empty object if none has the label's words. */
    private Json quoteOf(Json label, List<String> turns) {
        Phrase phrase = Phrase.allOf(label).getFirst();
        return turns.stream()
                .flatMap(turn -> phrase.textIn(turn).stream())
                .limit(1)
                .flatMap(words ->
                        JsonText.parse(driver.rekal("search", "--json", "--mode", "keyword", "--", '"' + words + '"')
                                        .output())
                                .get("results")
                                .items()
                                .stream())
                .filter(hit -> hit.get("session").text("native_id").equals(label.text("session")))
                .flatMap(hit -> hit.get("passages").items().stream())
                .filter(passage -> Phrase.anyIn(List.of(phrase), passage.text("snippet")))
                .findFirst()
                .orElse(JsonText.parse("{}"));
    }
}
