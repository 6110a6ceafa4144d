package rekal.bench.quality;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.bench.measure.Samples;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/** Holds {@code rekal why} against the sessions that the repository's own capture tool recorded for each commit. */
public record LinkAccuracy(Driver driver, ResultTable report) {
    private static final int BLAMED_LINES = 150;
    private static final int BLAME_ALLOWANCE_MILLIS = 50;
    private static final long SEED = 5;

    public void run(Map<String, Set<String>> labels) {
        driver.set("rekal.model", "none");
        driver.rekal("clean", "--purge", "--yes");
        driver.rekal("init");
        driver.warm();
        commits(labels);
        List<String> bots = git("log", "--format=%H", "--fixed-strings", "--author=[bot]");
        report.count(
                "bots' commits claimed",
                bots.stream()
                        .filter(sha -> !why(sha).get("sessions").items().isEmpty())
                        .count(),
                bots.size(),
                0);
        lines();
    }

    private void commits(Map<String, Set<String>> labels) {
        int answered = 0;
        int right = 0;
        int hinted = 0;
        for (Map.Entry<String, Set<String>> label : labels.entrySet()) {
            Json answer = why(label.getKey());
            Predicate<String> leadsWithLabel = list -> answer.get(list).items().stream()
                    .limit(1)
                    .anyMatch(session -> label.getValue().contains(session.text("native_id")));
            answered += answer.get("sessions").items().isEmpty() ? 0 : 1;
            right += leadsWithLabel.test("sessions") ? 1 : 0;
            hinted += leadsWithLabel.test("nearby") ? 1 : 0;
        }
        report.share("`why COMMIT` names a labelled session first", right, labels.size(), 0.85);
        report.share("the same, of the commits that get an answer", right, answered, 0.93);
        report.share(
                "the same, of all, counting the hint beside \"no recorded session\"", right + hinted, labels.size(), 0);
    }

    private void lines() {
        List<String> all = git("grep", "--line-number", "--only-matching", "-I", "^.", "--", "*.go");
        Samples blame = new Samples();
        Samples why = new Samples();
        new Random(SEED).ints(2L * BLAMED_LINES, 0, all.size()).forEach(at -> {
            String[] place = all.get(at).split(":", 3);
            blame.add(driver.run("git", "blame", "-L", place[1] + "," + place[1], "--", place[0])
                    .millis());
            why.add(driver.rekal("why", place[0] + ":" + place[1]).millis());
        });
        report.atMost(
                "`why FILE:LINE`, worker warm",
                why.median(),
                "twice `git blame`, plus 50 ms",
                2 * blame.median() + BLAME_ALLOWANCE_MILLIS,
                "ms",
                1);
    }

    private Json why(String commit) {
        return JsonText.parse(driver.rekal("why", "--json", commit).output());
    }

    private List<String> git(String... arguments) {
        return driver.run("git", arguments).output().lines().toList();
    }
}
