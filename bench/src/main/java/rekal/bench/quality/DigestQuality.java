package rekal.bench.quality;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.bench.corpus.Phrase;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.bench.measure.Samples;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.session.Titles;
import rekal.capture.text.Resources;
import rekal.capture.text.Tokens;

/**
 * Counts the model-labelled points that a session's digest keeps and the merged branches that a week's names, and times
 * a digest of many sessions against that of one. The weights were chosen on the even-numbered sessions.
 */
public record DigestQuality(Driver driver, ResultTable report) {
    private static final int TOKENS = 600;
    private static final int MANY = 50;
    private static final int ROUNDS = 7;

    private record Outcome(int half, String kind, boolean byDigest, boolean byOpening, boolean byClosing) {}

    public void run() {
        driver.set("rekal.model", "none");
        driver.rekal("clean", "--purge", "--yes");
        driver.rekal("init");
        driver.warm();
        List<Json> labels = Resources.text(Phrase.class, "entireio-cli-points.model-labelled.jsonl")
                .lines()
                .map(JsonText::parse)
                .toList();
        List<Outcome> outcomes = IntStream.range(0, labels.size())
                .boxed()
                .flatMap(number -> outcomes(labels.get(number), number % 2))
                .toList();
        report.share(
                "points that a digest of 600 tokens keeps",
                outcomes.stream().filter(Outcome::byDigest).count(),
                outcomes.size(),
                0.7);
        StringBuilder table = new StringBuilder(
                "| points kept in 600 tokens | digest | the opening | the closing summary |\n|---|---|---|---|\n");
        for (int half = 0; half < 2; half++) {
            int parity = half;
            List<Outcome> some = outcomes.stream()
                    .filter(outcome -> outcome.half() == parity)
                    .toList();
            table.append(row(half == 0 ? "the half that was tuned on" : "the other half", some));
            some.stream()
                    .collect(Collectors.groupingBy(Outcome::kind, TreeMap::new, Collectors.toList()))
                    .forEach((kind, own) -> table.append(row(kind, own)));
        }
        report.append(table.toString());
        mergedBranches();
        time(labels.stream().map(label -> label.text("session")).toList());
    }

    private Stream<Outcome> outcomes(Json label, int half) {
        String digest = driver.rekal("digest", label.text("session"), "--budget", String.valueOf(TOKENS))
                .output();
        if (digest.length() > TOKENS * Tokens.CHARACTERS) {
            throw new RekalException("the digest of " + label.text("session") + " is over its budget.");
        }
        List<Json> turns =
                json("show", "--full", label.text("session")).get("turns").items();
        String opening = Titles.cut(
                turns.stream().map(turn -> turn.text("content")).collect(Collectors.joining("\n")),
                TOKENS * Tokens.CHARACTERS);
        String closing = Titles.cut(
                turns.reversed().stream()
                        .filter(turn -> turn.text("role").equals("assistant"))
                        .map(turn -> turn.text("content"))
                        .collect(Collectors.joining("\n")),
                TOKENS * Tokens.CHARACTERS);
        return label.get("points").items().stream().map(point -> {
            List<Phrase> phrases = Phrase.allOf(point);
            return new Outcome(
                    half,
                    point.text("kind"),
                    Phrase.anyIn(phrases, digest),
                    Phrase.anyIn(phrases, opening),
                    Phrase.anyIn(phrases, closing));
        });
    }

    private static String row(String what, List<Outcome> outcomes) {
        return Stream.<Predicate<Outcome>>of(Outcome::byDigest, Outcome::byOpening, Outcome::byClosing)
                .map(kept -> outcomes.stream().filter(kept).count() + " of " + outcomes.size())
                .collect(Collectors.joining(" | ", "| " + what + " | ", " |\n"));
    }

    /** In the last week of the history. Git's own list of the merges is the truth. */
    private void mergedBranches() {
        String last = driver.run("git", "log", "-1", "--format=%cI").output().strip();
        Instant since = Instant.parse(last).minus(Duration.ofDays(7));
        List<String> branches = driver.run(
                        "git", "log", "--first-parent", "--merges", "--since=" + since, "--format=%s")
                .output()
                .lines()
                .map(subject -> subject.replaceFirst(".* from [^/]+/", ""))
                .toList();
        String digest = driver.rekal("digest", "--since", since.toString()).output();
        report.share(
                "merged branches that a week's digest names",
                branches.stream()
                        .filter(branch -> digest.contains("Branch " + branch + ":"))
                        .count(),
                branches.size(),
                1);
    }

    private void time(List<String> sessions) {
        List<Json> newest =
                json("search", "-n", String.valueOf(MANY)).get("results").items();
        String since = newest.stream()
                .map(hit -> hit.get("session").text("started_at"))
                .sorted(Comparator.<String, Instant>comparing(Instant::parse).reversed())
                .filter(time -> sessionsOf("--since=" + time) >= MANY)
                .findFirst()
                .orElseThrow();
        String range = IntStream.iterate(1, back -> back + 1)
                .mapToObj(back -> "HEAD~" + back + "..HEAD")
                .filter(some -> sessionsOf(some) >= MANY)
                .findFirst()
                .orElseThrow();
        Samples one = new Samples();
        Samples ofTime = new Samples();
        Samples ofRange = new Samples();
        for (int round = 0; round < ROUNDS; round++) {
            sessions.forEach(session -> one.add(driver.rekal("digest", session).millis()));
            ofTime.add(driver.rekal("digest", "--since", since).millis());
            ofRange.add(driver.rekal("digest", range).millis());
        }
        report.atMost(
                "`digest --since`, " + sessionsOf("--since=" + since) + " sessions, worker warm",
                ofTime.median(),
                "one session",
                one.median(),
                "ms",
                10);
        report.atMost(
                "`digest A..B`, " + sessionsOf(range) + " sessions, worker warm",
                ofRange.median(),
                "one session",
                one.median(),
                "ms",
                10);
    }

    private int sessionsOf(String argument) {
        String printed = driver.rekal("digest", "--json", argument).output();
        return printed.isBlank()
                ? 0
                : JsonText.parse(printed).get("sessions").items().size();
    }

    private Json json(String... arguments) {
        return JsonText.parse(driver.rekal(
                        Stream.concat(Stream.of(arguments), Stream.of("--json")).toArray(String[]::new))
                .output());
    }
}
