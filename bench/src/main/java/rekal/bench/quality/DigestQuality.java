package rekal.bench.quality;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.bench.corpus.Questions;
import rekal.bench.measure.Driver;
import rekal.bench.measure.ResultTable;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/** Holds the digests of long sessions against the terms that they keep returning to, and against the questions. */
public record DigestQuality(Driver driver, ResultTable report) {
    private static final int LONG_SESSION_TOKENS = 8000;
    private static final int TURNS_OF_A_KEY_TERM = 3;

    /** Identifiers with a hump or an underscore, paths and names of files, and numbers of two digits or more. */
    private static final List<Pattern> TERMS = Stream.of(
                    "\\b\\w*(?:[a-z][A-Z]|[A-Za-z0-9]_[A-Za-z0-9])\\w*\\b",
                    "\\b(?:[\\w.-]+/)*[\\w.-]*\\w\\w\\.[a-z]{2,4}(?![\\w/-]|\\.\\w)",
                    "\\b\\d{2,}\\b")
            .map(Pattern::compile)
            .toList();

    public void run() {
        driver.set("rekal.model", "none");
        driver.rekal("clean", "--purge", "--yes");
        driver.rekal("init");
        driver.warm();
        long terms = 0;
        long kept = 0;
        long keptByOpening = 0;
        List<Boolean> withinBudget = new ArrayList<>();
        List<Boolean> quoted = new ArrayList<>();
        for (Map.Entry<String, List<String>> session :
                new Contestants(driver).turns().entrySet()) {
            String whole = String.join("", session.getValue());
            if (whole.length() >= 4 * LONG_SESSION_TOKENS) {
                Json digest = JsonText.parse(
                        driver.rekal("digest", "--json", session.getKey()).output());
                Set<String> key = keyTerms(session.getValue());
                terms += key.size();
                // A turn's number in the margin is not one of the conversation's.
                kept += termsOf(digest.text("text").replaceAll("(?m)^- \\[\\d+]", ""))
                        .filter(key::contains)
                        .count();
                keptByOpening += termsOf(whole.substring(0, digest.text("text").length()))
                        .filter(key::contains)
                        .count();
                withinBudget.add(digest.text("text").length() <= whole.length() * 0.06);
                quoted.addAll(answers(session.getKey(), digest));
            }
        }
        report.share(
                "digests of long sessions within 600 tokens for each 10,000",
                count(withinBudget),
                withinBudget.size(),
                1);
        report.share("key terms that they keep", kept, terms, 0.85);
        report.share("the same for as much of each session's opening", keptByOpening, terms, 0);
        report.share("`why` questions whose answering turn they quote", count(quoted), quoted.size(), 0.5);
    }

    private List<Boolean> answers(String session, Json digest) {
        List<Json> turns = JsonText.parse(
                        driver.rekal("show", "--json", session).output())
                .get("turns")
                .items();
        Set<Long> shown = digest.get("turns").items().stream().map(Json::number).collect(Collectors.toSet());
        return Questions.all().stream()
                .filter(question ->
                        question.kind().equals("why") && question.sessions().contains(session))
                .map(question -> turns.stream()
                        .filter(turn ->
                                turn.get("ts").isText() && question.turns().contains(Instant.parse(turn.text("ts"))))
                        .toList())
                .filter(answering -> !answering.isEmpty())
                .map(answering -> answering.stream().anyMatch(turn -> shown.contains(turn.number("index"))))
                .toList();
    }

    private static long count(List<Boolean> outcomes) {
        return Collections.frequency(outcomes, true);
    }

    private static Set<String> keyTerms(List<String> turns) {
        Map<String, Long> counts = turns.stream()
                .flatMap(DigestQuality::termsOf)
                .collect(Collectors.groupingBy(term -> term, Collectors.counting()));
        counts.values().removeIf(count -> count < TURNS_OF_A_KEY_TERM);
        return counts.keySet();
    }

    private static Stream<String> termsOf(String text) {
        return TERMS.stream()
                .flatMap(pattern -> pattern.matcher(text).results())
                .map(MatchResult::group)
                .distinct();
    }
}
