package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.store.Store;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

class RankingTest extends InRepository {
    private String session(String... turns) {
        return sessionAt(null, turns);
    }

    private String sessionAt(Instant time, String... turns) {
        ClaudeTranscript session = repository.claude();
        session.time = time;
        session.human("Please have a look");
        Stream.of(turns).forEach(session::assistant);
        return session.id;
    }

    private Json first(String... arguments) {
        return repository
                .json(Stream.concat(Stream.of("search"), Stream.of(arguments)).toArray(String[]::new))
                .get("results")
                .items()
                .getFirst();
    }

    @Test
    void theOnlySessionWithAnIdentifierOrPhraseAsTypedIsFirst() {
        String filler = "Nothing of note happened in this part of the work. ".repeat(60);
        Map<String, String> sole = new LinkedHashMap<>();
        for (String text : List.of(
                "retryPolicy",
                "RetryPolicy",
                "retry_policies",
                "retry.policy",
                "retry-the-policy",
                "policy retried",
                "retry/policy",
                "--retry",
                ".retry",
                "retry()",
                "RETRY")) {
            sole.put(
                    text.contains(" ") ? '"' + text + '"' : text,
                    session(filler, "We touched " + text + " once.", filler));
        }
        session(
                "retry_policy failed: retry_policy and the policy retries",
                "Why did retry_policy fail? The policy retries.");
        repository.checkpoint();

        sole.forEach((query, session) -> {
            for (String asked : List.of(query, "why did " + query + " fail?")) {
                Json hit = first("--", asked);
                assertThat(hit.get("session").text("native_id")).as(asked).isEqualTo(session);
                assertThat(hit.text("snippet")).as(asked).contains(query.replace("\"", ""));
            }
        });
    }

    @Test
    void aPhraseIsFoundWhereverALongTurnIsCut() {
        List<String> words =
                IntStream.range(0, 400).mapToObj(number -> "w" + number).toList();
        String session = session(String.join(" ", words));
        repository.checkpoint();

        for (int from = 0; from + 30 < words.size(); from += 10) {
            assertThat(repository.found('"' + String.join(" ", words.subList(from, from + 30)) + '"'))
                    .containsExactly(session);
        }
    }

    @Test
    void wordsThatStandTogetherBeatTheSameWordsApart() {
        String together =
                session("the connection to the pool closed while alpha beta gamma ran", "a connection pool it is");
        session("the connection closed while alpha beta gamma ran to the pool", "a pool it is connection");
        session("something else");
        repository.checkpoint();

        assertThat(repository.found("connection pool")).first().isEqualTo(together);
    }

    @Test
    void aDateInTheQueryIsAHintAndNoFilter() {
        String march =
                sessionAt(Instant.parse("2025-03-10T10:00:00Z"), "We fixed the cache and tidied a lot of other things");
        String recent =
                sessionAt(Instant.now().minus(Duration.ofDays(7)), "We fixed the cache and tidied some other things");
        String plain = sessionAt(Instant.parse("2024-08-10T10:00:00Z"), "The cache, the cache");
        repository.checkpoint();

        assertThat(repository.found("cache")).first().isEqualTo(plain);
        assertThat(repository.found("cache in March 2025")).hasSize(3).first().isEqualTo(march);
        assertThat(repository.found("cache last week")).hasSize(3).first().isEqualTo(recent);
        assertThat(repository.found("what did we work on last week")).containsExactly(recent);
        assertThat(repository.found("cache 2025-03-10")).first().isEqualTo(march);
        assertThat(first("cache in March 2025", "--explain").get("explain").number("date"))
                .isEqualTo(5);
        assertThat(repository
                        .json("search", "--explain", "cache in August")
                        .get("results")
                        .items())
                .filteredOn(hit -> hit.get("session").text("native_id").equals(plain))
                .map(hit -> hit.get("explain").number("date"))
                .containsExactly(5L);
    }

    @Test
    void aMisspeltWordFindsItsPassageAndSaysSo() {
        String session = session("The configuration of telemetry is read by loadSettings");
        session("something else");
        repository.checkpoint();

        for (String typo :
                List.of("configuraton", "telemtery", "etlemetry", "telemettry", "telemitry", "loadSetings")) {
            assertThat(repository.found(typo)).as(typo).containsExactly(session);
        }
        assertThat(repository.rekal("search", "configuraton").err())
                .contains("'configuraton' occurs nowhere; searched for 'configuration'.");
        assertThat(repository.json("search", "\"of telemtry\"").toString())
                .contains("\"results\":[]", "{\"typed\":\"telemtry\",\"meant\":\"telemetry\",\"applied\":false}");
        assertThat(repository.rekal("search", "\"of telemtry\"").err()).contains("Did you mean 'telemetry'?");
        assertThat(repository
                        .json("search", "telemetry reed")
                        .get("corrections")
                        .items())
                .isEmpty();
    }

    @Test
    void anAnswerThatLacksMostOfTheQueryIsWeak() {
        session("The cache is read before it is filled");
        session("The cache has a new font");
        repository.checkpoint();

        assertThat(repository
                        .json("search", "when is the cache filled")
                        .get("weak")
                        .isTrue())
                .isFalse();
        assertThat(repository
                        .json("search", "kubernetes ingress cache")
                        .get("weak")
                        .isTrue())
                .isTrue();
        assertThat(repository
                        .rekal("search", "kubernetes ingress cache")
                        .succeeded()
                        .err())
                .contains("nothing matches well");
    }

    @Test
    void theSharesAddUpToTheOrderOfTheResults() {
        Random random = new Random(6);
        IntStream.range(0, 20)
                .forEach(_ -> session(Stream.generate(() -> random.ints(80, 0, 60)
                                .mapToObj(word -> "w" + word)
                                .collect(Collectors.joining(" ")))
                        .limit(1 + random.nextInt(8))
                        .toArray(String[]::new)));
        repository.rekal("checkpoint");
        repository.rekal("index").succeeded();

        List<Json> hits = repository
                .json("search", "--explain", "-n", "20", "w1 w2 w3")
                .get("results")
                .items();

        assertThat(hits).hasSize(20).allSatisfy(hit -> {
            double sum = hit.get("explain").fields().values().stream()
                    .mapToDouble(share -> Double.parseDouble(share.toString()))
                    .sum();
            double positive = Math.log1p(Math.exp(sum));
            assertThat(Double.parseDouble(hit.get("score").toString()))
                    .isCloseTo(positive / (positive + 4), within(0.002));
        });
        assertThat(repository.rekal("search", "--explain", "w1 w2 w3").out())
                .containsPattern("score: [-\\d.]+ = words [+-][\\d.]+, .*meaning");
        assertThat(first("w1").get("explain").isPresent()).isFalse();
    }

    @Test
    void aQuestionForAReasonIsShownTheReason() {
        String filler = " More words follow here.".repeat(20);
        session(
                "The delay of the retry is random." + filler,
                "The delay of the retry is random because clients would return at once." + filler);
        session("something else");
        repository.checkpoint();

        assertThat(first("why is the retry delay random").text("snippet")).contains("because");
    }

    @Test
    void wordsThatTwoSessionsShareArePrintedOnce() {
        String plan =
                "The plan is to read the cache only after it has been filled, and to say so in the log of the service.";
        session(plan);
        session(plan);
        repository.checkpoint();

        assertThat(repository.rekal("search", "cache").out())
                .containsOnlyOnce(plan)
                .contains("(the same words as above)");
    }

    @Test
    void outputKeepsWithinAnyBudgetOrSaysThatItCannot() {
        IntStream.range(0, 8)
                .forEach(number -> session(("Lead " + number + " words. ").repeat(40) + "The pelican \"landed\". "
                        + "Tail words. ".repeat(90)));
        repository.checkpoint();

        for (int budget : List.of(220, 350, 600, 5000)) {
            for (String form : List.of("--json", "--explain", "-n=8")) {
                assertThat(repository
                                .rekal("search", form, "--budget", "" + budget, "pelican")
                                .succeeded()
                                .out())
                        .contains("pelican")
                        .hasSizeLessThanOrEqualTo(4 * budget);
            }
        }
        assertThat(repository.rekal("search", "--budget", "50", "pelican").out())
                .contains("pelican", "rekal show")
                .hasSizeLessThanOrEqualTo(200);
        assertThat(repository
                        .json("search", "--budget", "350", "pelican")
                        .get("trimmed")
                        .isTrue())
                .isTrue();
        assertThat(repository.json("search", "--budget", "5000", "pelican").toString())
                .isEqualTo(repository.json("search", "pelican").toString());
        assertThat(repository.rekal("search", "--budget", "5", "pelican")).satisfies(output -> {
            assertThat(output.exitCode()).isEqualTo(2);
            assertThat(output.err()).contains("too small");
        });
    }

    @Test
    void withoutAModelTopicsFindWordsThatGoTogetherAndOnlyIndexFitsThem() {
        repository.git("config", "rekal.model", "none");
        Random random = new Random(6);
        List<List<String>> topics = List.of(
                List.of("invoice", "cent", "rounding", "amount", "ledger"),
                        List.of("font", "colour", "margin", "button", "layout"),
                List.of("socket", "timeout", "packet", "proxy", "port"),
                        List.of("branch", "merge", "rebase", "commit", "tag"));
        for (int number = 0; number < 8; number++) {
            repository.claude().assistant(String.join(" ", topics.get(number % 4)) + " n" + random.nextInt(1000));
        }
        repository.checkpoint();
        assertThat(repository.json("search", "--mode", "semantic", "invoice").text("mode"))
                .isEqualTo("keyword");

        repository.rekal("index").succeeded();
        Path fit = repository.folder.resolve(".git/rekal/vectors/topics");
        String stamp = Store.stamp(fit);
        String later = repository.claude().assistant("cent rounding").id;
        repository.git("config", "rekal.background", "false");
        repository.checkpoint();

        assertThat(Store.stamp(fit)).isEqualTo(stamp);
        assertThat(repository.found("invoice", "--mode", "keyword")).hasSize(2).doesNotContain(later);
        assertThat(repository.found("invoice", "--mode", "semantic", "-n", "3")).contains(later);
        assertThat(repository.found("invoice", "-n", "3")).last().isEqualTo(later);
        assertThat(repository.found("pelican")).isEmpty();

        Sandbox.write(fit, "damaged");
        assertThat(repository.json("search", "invoice").text("mode")).isEqualTo("keyword");
    }
}
