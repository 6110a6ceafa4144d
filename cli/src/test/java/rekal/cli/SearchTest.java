package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.testkit.ClaudeTranscript;

class SearchTest extends InRepository {
    private String session(String... turns) {
        ClaudeTranscript session = repository.claude();
        for (int turn = 0; turn < turns.length; turn++) {
            session = turn % 2 == 0 ? session.human(turns[turn]) : session.assistant(turns[turn]);
        }
        return session.id;
    }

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
                  rekal show %s --turn 1  # code 100%% alive (1 of 1 line)
                """.formatted(sha.substring(0, 7), shortId));
    }

    @Test
    void spellingsStemsAndScriptsMeet() {
        String camel = session("call getUserById here");
        String snake = session("call get_user_by_id there");
        String prose = session("we get the user from the cache, retrying twice");
        String chinese = session("我们为什么不用固定的重试延迟");
        repository.checkpoint();

        assertThat(repository.found("getUserById").subList(0, 2)).containsExactlyInAnyOrder(camel, snake);
        assertThat(repository.found("getuserbyid")).containsExactlyInAnyOrder(camel, snake);
        assertThat(repository.found("get user")).containsExactlyInAnyOrder(camel, snake, prose);
        assertThat(repository.found("\"get user\"")).containsExactlyInAnyOrder(camel, snake);
        assertThat(repository.found("\"user get\"")).isEmpty();
        assertThat(repository.found("retries")).containsExactly(prose);
        List.of("重试", "延", "\"重试延迟\"")
                .forEach(query -> assertThat(repository.found(query)).containsExactly(chinese));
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
                .contains("keyword only", "3 of 3")
                .hasLineCount(1);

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
    void theFirstResultsDoNotDependOnHowManyAreAskedFor() {
        Random random = new Random(4);
        for (int count = 0; count < 60; count++) {
            ClaudeTranscript session = repository.claude();
            for (int turn = random.nextInt(30); turn >= 0; turn--) {
                session.assistant(
                        random.ints(90, 0, 150).mapToObj(word -> "w" + word).collect(Collectors.joining(" ")));
            }
        }
        repository.checkpoint();

        for (int word = 0; word < 8; word++) {
            String query = "w" + word + " w" + (word + 20) + " w" + (word + 40);
            assertThat(repository
                            .json("search", "-n", "5", query)
                            .get("results")
                            .items())
                    .map(Json::toString)
                    .isEqualTo(repository.json("search", "-n", "60", query).get("results").items().stream()
                            .limit(5)
                            .map(Json::toString)
                            .toList());
        }
    }
}
