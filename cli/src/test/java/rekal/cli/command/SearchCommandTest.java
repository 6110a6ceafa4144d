package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;

class SearchCommandTest extends InRepository {
    @Test
    void printsTheContractsJsonAndCompactText() {
        ClaudeTranscript session = repository.claude();
        session.time = Instant.parse("2026-02-25T10:00:00Z");
        session.human("Add retries to the client")
                .assistant("A fixed delay would make them all return at once")
                .edit(repository.folder.resolve("src/Retry.java"), "class Retry {}");
        String sha = repository.commitText("src/Retry.java", "class Retry {}");

        Json json = repository.json("search", "why", "not", "a", "fixed", "delay");
        Json hit = json.get("results").items().getFirst();
        String shortId = hit.text("session_id").substring(0, 12);

        assertThat(json.toString())
                .startsWith("{\"query\":\"why not a fixed delay\",\"mode\":\"keyword\",\"total\":1,\"weak\":false,");
        assertThat(hit.toString())
                .contains(
                        "\"snippet_turn_index\":1,\"snippet_role\":\"assistant\"",
                        "{\"turn\":1,\"role\":\"assistant\",\"ts\":\"2026-02-25T10:00:00.000Z\"",
                        "\"source\":\"claude-code\",\"title\":\"Add retries to the client\",\"author\":\"dev@example.com\",\"actor\":\"human\",\"branch\":\"main\"",
                        "\"commits\":[\"" + sha
                                + "\"],\"code\":{\"state\":\"alive\",\"written\":1,\"alive\":1},\"turn_count\":2,\"tool_call_count\":1,\"files\":[\"src/Retry.java\"]");
        assertThat(repository.rekal("search", "fixed delay").out())
                .isEqualTo("""
                2026-02-25  dev@example.com  %s  Add retries to the client
                  assistant: A fixed delay would make them all return at once
                  rekal show %s --turn 1
                """.formatted(sha.substring(0, 7), shortId));
    }

    @Test
    void anyTextIsAQuery() {
        session("the --force flag (and more)");
        repository.checkpoint();

        for (String query : List.of(
                "\"",
                "\"\"",
                "a:b AND (c",
                "*",
                "\\",
                "~?[",
                "\ud83d",
                "@file",
                "${x}",
                "the",
                "x".repeat(40_000),
                "w ".repeat(5000),
                "\"" + "a b ".repeat(2000) + "\"")) {
            assertThat(repository.rekal("search", query).exitCode()).as(query).isLessThan(2);
        }
        assertThat(repository.found("--force was dropped")).hasSize(1);
        assertThat(repository.found("--", "--force")).hasSize(1);
    }

    @Test
    void toolPathsAndCommandsAreSearchable() {
        ClaudeTranscript session = repository.claude().shell("kubectl rollout undo deploy/api", "output is not kept");
        session.call(
                "Read",
                "file_path",
                repository.folder.resolve("config/ingress.yaml").toString());
        repository.checkpoint();

        assertThat(repository.found("kubectl rollout")).containsExactly(session.id);
        assertThat(repository.found("ingress.yaml")).containsExactly(session.id);
        assertThat(repository.found("output kept")).isEmpty();
        assertThat(repository.rekal("show", session.id, "--turn", "0", "--full").out())
                .contains("> Bash kubectl rollout undo");
    }

    @Test
    void filtersApplyBeforeRankingAndAloneListTheNewest() {
        IntStream.range(0, 30).forEach(_ -> session("cache cache cache"));
        repository.checkpoint();
        repository.git("config", "user.email", "other@example.org");
        ClaudeTranscript wanted = repository.claude();
        wanted.time = Instant.parse("2026-06-15T12:00:00Z");
        wanted.human("a long request about something else")
                .assistant("which touches the cache once")
                .edit(repository.folder.resolve("src/a/B.java"), "class Wanted {}");
        wanted.human("more", "gitBranch", "topic");
        String codex = repository.codex().meta().exchange("unrelated", "cache").id;
        repository.commitText("src/a/B.java", "class Wanted {}");

        for (String filter : List.of(
                "--file src/a/B.java",
                "--file src/**/*.java",
                "--branch topic",
                "--since 2026-06-15",
                "--since 2026-06 --until 2026-06-15",
                "--author OTHER@example.org --source claude-code",
                "--commit HEAD --source claude-code",
                "--role assistant --source claude-code")) {
            assertThat(repository.found(("cache -n 3 " + filter).split(" ")))
                    .as(filter)
                    .containsExactly(wanted.id);
        }
        assertThat(repository.found("cache", "--role", "human", "--branch", "topic"))
                .isEmpty();
        assertThat(repository.found("cache", "--author", "her@example.org")).isEmpty();
        assertThat(repository.found("-n", "2")).containsExactly(wanted.id, codex);
        assertThat(repository.json("search", "--until", "2026-02").number("total"))
                .isEqualTo(30);
        repository.folder = repository.folder.resolve("src");
        assertThat(repository.found("--file", "a/B.java")).containsExactly(wanted.id);
    }

    @Test
    void meaningAnswersWhereWordsCannotAndSaysWhenItIsPending() {
        String money =
                session("The invoice total is off by a cent", "Amounts are doubles, so they will become whole cents");
        session("The login page needs a new font");
        session("Cache the account lookup");
        assertThat(repository.rekal("search", "font").err())
                .contains("keyword only")
                .hasLineCount(2);
        repository.useRealModel();
        repository.checkpoint();
        assertThat(repository.rekal("search", "font").err())
                .contains("keyword only", "3 of 3", "no notes yet")
                .hasLineCount(2);

        repository.rekal("index").succeeded();

        assertThat(repository.found("money arithmetic mistakes")).first().isEqualTo(money);
        assertThat(repository.found("money arithmetic mistakes", "--mode", "semantic"))
                .first()
                .isEqualTo(money);
        assertThat(repository.found("money arithmetic mistakes", "--mode", "keyword"))
                .isEmpty();
        assertThat(repository.json("search", "font").text("mode")).isEqualTo("hybrid");

        String fresh = session("pelican");
        repository.checkpoint();
        assertThat(repository.found("pelican")).first().isEqualTo(fresh);
        assertThat(repository.rekal("search", "pelican").err()).contains("1 of 4 passages");
    }

    @Test
    void controlCharactersNeverReachTheTerminalAndColourOnlyDoes() {
        String session = session("pelican \u001B]0;title\u0007 \u001B[31mred \u009B \u202E");
        repository.commit("a.txt");

        for (String command :
                List.of("search pelican", "search pelican --json", "show " + session, "log", "query FROM/**/turns")) {
            assertThat(repository.rekal(command.split(" ")).succeeded().out())
                    .doesNotContain("\u001B", "\u0007", "\u009B", "\u202E");
        }
        repository.variables.put("REKAL_TERMINAL", "in out err");
        assertThat(repository.rekal("search", "pelican").out())
                .contains("\u001B[1;31mpelican\u001B[0m")
                .doesNotContain("\u001B]");
        repository.variables.put("NO_COLOR", "1");
        assertThat(repository.rekal("search", "pelican").out()).doesNotContain("\u001B");
    }

    @Test
    void anEmptyWeekNamesTheNewestSessionAndFiltersTakeDaysInWords() {
        ClaudeTranscript old = repository.claude();
        old.time = Instant.parse("2025-03-10T10:00:00Z");
        old.human("pelican");
        repository.checkpoint();
        assertThat(List.of(
                        repository.rekal("search", "what happened last week?"),
                        repository.rekal("search", "--since", "last week")))
                .allSatisfy(output -> {
                    assertThat(output.exitCode()).isEqualTo(1);
                    assertThat(output.err()).contains("no sessions then; the newest is of 2025-03-10");
                });

        ClaudeTranscript recent = repository.claude();
        recent.time = Instant.now().minus(Duration.ofDays(7));
        recent.human("pelican");
        repository.checkpoint();

        assertThat(repository.found("--since", "last week")).containsExactly(recent.id);
        assertThat(repository.found("--until", "March 2025")).containsExactly(old.id);
        assertThat(repository
                        .rekal("search", "--since", "last week of the pelican")
                        .exitCode())
                .isEqualTo(2);
    }

    @Test
    void saysWhatItMadeOfTheQuery() {
        answers("The configuration of telemetry is read by loadSettings");
        answers("The cache has a new font");
        repository.checkpoint();

        assertThat(repository.rekal("search", "configuraton").err())
                .contains("'configuraton' occurs nowhere; searched for 'configuration'.");
        assertThat(repository.json("search", "\"of telemtry\"").toString())
                .contains("\"results\":[]", "{\"typed\":\"telemtry\",\"meant\":\"telemetry\",\"applied\":false}");
        assertThat(repository.rekal("search", "\"of telemtry\"").err()).contains("Did you mean 'telemetry'?");
        assertThat(repository.rekal("search", "cache \"docs: something\"").err())
                .contains("no session has the quoted words");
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
        assertThat(first("cache in February 2026", "--explain").get("explain").number("date"))
                .isEqualTo(5);
    }

    @Test
    void theSharesAddUpToTheOrderOfTheResults() {
        Random random = new Random(6);
        IntStream.range(0, 20)
                .forEach(_ -> answers(Stream.generate(() -> random.ints(80, 0, 60)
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
    void wordsThatTwoSessionsShareArePrintedOnce() {
        String plan =
                "The plan is to read the cache only after it has been filled, and to say so in the log of the service.";
        answers(plan);
        answers(plan);
        repository.checkpoint();

        assertThat(repository.rekal("search", "cache").out())
                .containsOnlyOnce(plan)
                .contains("(the same words as above)");
    }

    @Test
    void outputKeepsWithinAnyBudgetOrSaysThatItCannot() {
        IntStream.range(0, 8)
                .forEach(number -> answers(("Lead " + number + " words. ").repeat(40) + "The pelican \"landed\". "
                        + "Tail words. ".repeat(90)));
        repository.checkpoint();

        for (int budget : List.of(225, 350, 600, 5000)) {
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

    private Json first(String... arguments) {
        return repository
                .json(Stream.concat(Stream.of("search"), Stream.of(arguments)).toArray(String[]::new))
                .get("results")
                .items()
                .getFirst();
    }

    /** The turns alternate between a person and the agent. */
    private String session(String... turns) {
        ClaudeTranscript session = repository.claude();
        for (int turn = 0; turn < turns.length; turn++) {
            session = turn % 2 == 0 ? session.human(turns[turn]) : session.assistant(turns[turn]);
        }
        return session.id;
    }

    private void answers(String... answers) {
        ClaudeTranscript session = repository.claude().human("Please have a look");
        Stream.of(answers).forEach(session::assistant);
    }

    @Test
    void aSubagentIsFoundByItsActorAndQuotedInJson() {
        repository.claude().human("delegate").subagent("a1").human("look").assistant("It is in loadWalrus now.");
        repository.checkpoint();

        assertThat(repository.found("loadWalrus", "--actor", "agent")).containsExactly("a1");
        assertThat(repository
                        .json("search", "loadWalrus")
                        .get("results")
                        .items()
                        .getFirst()
                        .text("snippet"))
                .contains("loadWalrus");
    }
}
