package rekal.bench.quality;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import rekal.bench.corpus.LabelledLine;
import rekal.bench.corpus.Phrase;
import rekal.bench.corpus.Question;
import rekal.bench.corpus.Questions;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.session.Titles;
import rekal.capture.text.Tokens;

/** Reads the default text of {@code why} and {@code search} for the labelled reason. The weights were chosen on the even-numbered labels. */
public record ReasonQuality(Driver driver, ResultTable report) {
    private static final int RUN = 8;
    private static final int RUNS_OF_THE_TURN = 12;
    private static final int SEARCH_TOKENS = 1000;

    /** {@code number} is its place among the labels. */
    private record Outcome(int number, boolean right, String printed) {}

    public void run() {
        prepare(driver);
        List<LabelledLine> lines = LabelledLine.all();
        Map<String, List<Outcome>> byKind = new HashMap<>();
        List<Outcome> firstQuotes = new ArrayList<>();
        for (int number = 0; number < lines.size(); number++) {
            LabelledLine line = lines.get(number);
            String printed = driver.rekal("why", line.target()).output();
            byKind.computeIfAbsent(line.kind(), _ -> new ArrayList<>())
                    .add(new Outcome(number, Phrase.anyIn(line.phrases(), printed), printed));
            if (line.kind().equals("written")) {
                String first = firstQuote(line);
                firstQuotes.add(new Outcome(number, Phrase.anyIn(line.phrases(), first), first));
            }
        }
        List<Outcome> written = byKind.getOrDefault("written", List.of());
        List<Outcome> none = byKind.getOrDefault("none", List.of());
        inHalves("`why` prints the reason, of `written` lines", written, 0.88);
        inHalves("the first quote has the reason, of `written` lines", firstQuotes, 0.76);
        report.alone(
                "the first quote's length, mean",
                firstQuotes.stream()
                        .mapToInt(outcome -> outcome.printed().length())
                        .filter(length -> length > 0)
                        .average()
                        .orElse(0),
                "characters");
        inHalves("`why` prints the reason, of `elsewhere` lines", byKind.getOrDefault("elsewhere", List.of()), 0.35);
        report.count(
                "a `discussed` reason is claimed, of `none` lines",
                none.stream()
                        .filter(outcome -> outcome.printed().contains("\n  related, "))
                        .count(),
                none.size(),
                none.size() / 5);
        report.limit("`why FILE:LINE` on `written` lines, mean", meanTokens(written), "tokens", 350);
        report.alone(
                "the same on all lines",
                meanTokens(byKind.values().stream().flatMap(List::stream).toList()),
                "tokens");
        inHalves("`search` prints the answering turn", searches(), 0.5);
    }

    /** Empty if there is none. */
    private String firstQuote(LabelledLine line) {
        List<Json> reasons = JsonText.parse(
                        driver.rekal("why", "--json", line.target()).output())
                .get("reasons")
                .items();
        return reasons.isEmpty() ? "" : reasons.getFirst().text("text");
    }

    /** With vectors, and with a worker running. */
    public static void prepare(Driver driver) {
        driver.cool();
        driver.rekal("clean", "--purge", "--yes");
        driver.initWithVectorsOf(driver);
        driver.embed();
        driver.warm();
    }

    private List<Outcome> searches() {
        Map<String, List<String>> turns = new Contestants(driver)
                .texts(
                        "SELECT native_id || ' ' || epoch_ms(ts) AS native_id, content AS text FROM turns JOIN sessions s ON s.id = session_id");
        List<Outcome> outcomes = new ArrayList<>();
        for (Question question :
                Questions.all().stream().filter(Question::isAnswerable).toList()) {
            String printed = Titles.cut(
                    driver.rekal("search", "--", question.text()).output(), SEARCH_TOKENS * Tokens.CHARACTERS);
            Set<String> runs = Phrase.runs(printed, RUN);
            boolean right = question.sessions().stream()
                    .flatMap(session -> question.turns().stream().map(time -> session + " " + time.toEpochMilli()))
                    .flatMap(turn -> turns.getOrDefault(turn, List.of()).stream())
                    .anyMatch(turn -> Phrase.runs(turn, RUN).stream()
                                    .filter(runs::contains)
                                    .count()
                            >= RUNS_OF_THE_TURN);
            outcomes.add(new Outcome(outcomes.size(), right, printed));
        }
        return outcomes;
    }

    private void inHalves(String what, List<Outcome> outcomes, double target) {
        report.shareInHalves(what, outcomes, Outcome::number, Outcome::right, target);
    }

    private static double meanTokens(List<Outcome> outcomes) {
        return outcomes.stream()
                .mapToInt(outcome -> Tokens.of(outcome.printed().length()))
                .average()
                .orElse(0);
    }
}
