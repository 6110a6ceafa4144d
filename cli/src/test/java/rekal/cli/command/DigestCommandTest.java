package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.ledger.Ulid;
import rekal.cli.InRepository;
import rekal.cli.McpClient;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

class DigestCommandTest extends InRepository {
    private static final String CODE = "delay = min(delay, thirtySeconds);";
    private static final String WHY_BACKOFF =
            "Deliveries now back off exponentially, because a fixed delay would bring all of them back to the endpoint in the same second.";

    private static final String WHY_CACHE =
            "Accounts are now kept in memory for 30 seconds, because a suspension must take effect on every server quickly.";

    private Timeline work;

    @BeforeEach
    void makeTheFirstCommit() {
        work = new Timeline(repository);
    }

    private ClaudeTranscript works(ClaudeTranscript session, String request, String file, String text, String summary) {
        return work.next(work.writes(work.next(session).human(request), file, text))
                .assistant(summary);
    }

    private ClaudeTranscript retries() {
        return works(repository.claude(), "Add retries to the webhook client", "Retry.java", RETRY, WHY_BACKOFF);
    }

    private ClaudeTranscript caches(ClaudeTranscript session) {
        return works(session, "Speed up the account lookup", "Cache.java", CACHE, WHY_CACHE);
    }

    private String digest(String... arguments) {
        repository.checkpoint();
        return repository
                .rekal(Stream.concat(Stream.of("digest"), Stream.of(arguments)).toArray(String[]::new))
                .succeeded()
                .out();
    }

    private ClaudeTranscript story() {
        ClaudeTranscript session =
                repository.claude().human("hi").human("Please add retries to the webhook client. Deliveries get lost.");
        for (int step = 0; step < 60; step++) {
            session.assistant("Let me look at the next file.\n```\n" + "x = y;\n".repeat(90) + "```");
        }
        return session.assistant("The webhook client needs maxRetries because deliveries fail in bursts.")
                .human("No, don't use a fixed delay for the webhook retries")
                .edit(repository.folder.resolve("src/Retry.java"), CODE)
                .assistant("The webhook deliveries now stop after maxRetries attempts.")
                .assistant("Metrics for webhook maxRetries are not yet written.");
    }

    private List<String> statements(String... arguments) {
        return repository
                .rekal(Stream.concat(Stream.of("digest"), Stream.of(arguments)).toArray(String[]::new))
                .succeeded()
                .out()
                .lines()
                .filter(line -> line.startsWith("- ["))
                .map(line -> line.substring(line.indexOf("] ") + 2))
                .toList();
    }

    @Test
    void aDigestTellsTheStoryInSentencesWithTheirTurns() {
        String id = story().id;
        repository.checkpoint();
        Json digest = repository.json("digest", id);

        assertThat(digest.text("text"))
                .containsSubsequence(
                        "Goals\n- [1] human: Please add retries to the webhook client. Deliveries get lost.\n",
                        "- [62] The webhook client needs maxRetries because deliveries fail in bursts.\n",
                        "Rejected\n- [63] human: No, don't",
                        "Open ends\n- [65] Metrics")
                .doesNotContain("x = y", "Let me look", "Files changed");
        assertThat(digest.number("tokens")).isLessThanOrEqualTo(digest.number("source_tokens") * 6 / 100);
        for (int budget : List.of(10, 40, 75, 120)) {
            assertThat(repository
                            .rekal("digest", id, "--budget", "" + budget)
                            .succeeded()
                            .out())
                    .hasSizeLessThanOrEqualTo(4 * budget);
        }
        assertThat(repository.rekal("digest", "nothing").exitCode()).isEqualTo(1);
    }

    @Test
    void aCommitsDigestHasTheTurnsThatLedToIt() {
        ClaudeTranscript session = repository.claude();
        List<String> commits = new ArrayList<>();
        for (String topic : List.of("cache", "clock", "queue")) {
            session.time = Instant.parse("2026-02-01T10:00:00Z").plusSeconds(3600L * commits.size());
            session.human("Please mend the " + topic)
                    .edit(repository.folder.resolve(topic), CODE + topic)
                    .assistant("The " + topic + " broke because it was cold.");
            List.of("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE")
                    .forEach(name -> repository.variables.put(
                            name, session.time.plusSeconds(60).toString()));
            commits.add(repository.commitText(topic, CODE + topic + "\n"));
        }

        assertThat(repository.json("digest", commits.get(1)).text("text").split("\n", 2)[1])
                .contains("mend the clock", "clock broke")
                .doesNotContain("cache", "queue");
        assertThat(repository.rekal("digest", repository.commit("by-hand")).exitCode())
                .isEqualTo(1);
    }

    @Test
    void rekalsOwnOutputIsNotIndexedAgain() {
        String id = story().id;
        work.pass(Duration.between(work.now(), Instant.now()));
        repository.commitText("src/Retry.java", CODE + "\n");
        ClaudeTranscript later = repository.claude().shell("rekal search webhook", "");
        for (String command : List.of(
                "search webhook",
                "why HEAD",
                "digest " + id,
                "digest --markdown HEAD",
                "digest --corrections",
                "resume --brief " + id)) {
            later.human("A pelican asks:\n"
                    + repository.rekal(command.split(" ")).succeeded().out() + "\nand a heron");
        }
        repository.checkpoint();

        assertThat(repository.found("webhook")).containsExactly(id);
        assertThat(repository.found("\"pelican asks\" heron")).containsExactly(later.id);
    }

    @Test
    void aRangeHasTheTurnsBehindItsCommitsAndNoOthers() {
        ClaudeTranscript first = works(
                repository.claude(),
                "Add the payroll export",
                "pay.txt",
                CODE,
                "Salaries are now rounded down, because the bank refuses fractions of a cent in a transfer.");
        work.commit("Export the payroll");
        work.later("switch", "--quiet", "--create", "topic");
        caches(first);
        work.commit("Cache accounts");
        retries();
        work.commit("Retry deliveries");
        work.next(first)
                .human("Plan the zeppelin")
                .assistant("The zeppelin is now filled with helium, because hydrogen would burn at the first spark.");

        assertThat(digest("main..topic"))
                .startsWith("Digest of 2 sessions: main..topic\n")
                .contains(WHY_BACKOFF, WHY_CACHE, "human: Add retries")
                .doesNotContain("Salaries", "payroll", "zeppelin", "Rejected", "Open ends");
        Json page = repository.json("digest", "main..topic");
        assertThat(page.get("statements").items()).hasSize(4).allSatisfy(statement -> {
            Json source = statement.get("sources").items().getFirst();
            assertThat(repository
                            .rekal(
                                    "show",
                                    source.text("session_id"),
                                    "--turn",
                                    "" + source.number("turn"),
                                    "--context",
                                    "0")
                            .out())
                    .contains(statement.text("text"));
            assertThat(page.text("text"))
                    .contains("- [" + Ulid.shorten(source.text("session_id")) + " " + source.number("turn") + "] ");
        });
        for (int budget : List.of(20, 45, 70, 100)) {
            assertThat(digest("main..topic", "--budget", "" + budget)).hasSizeLessThanOrEqualTo(4 * budget);
            assertThat(digest("main..topic", "--markdown", "--budget", "" + budget))
                    .hasSizeLessThanOrEqualTo(4 * budget);
        }
        assertThat(digest("main..topic", "--file", "Retry.java"))
                .contains(WHY_BACKOFF)
                .doesNotContain("Accounts");

        work.later("switch", "--quiet", "main");
        work.later("merge", "--quiet", "--no-ff", "--no-edit", "topic");
        assertThat(digest("HEAD")).contains(WHY_BACKOFF, WHY_CACHE).doesNotContain("Salaries");
    }

    @Test
    void aTimeAFileAndATopicEachNarrowTheTurnsAndCombine() {
        ClaudeTranscript session = retries();
        work.commit("Retry deliveries");
        work.pass(Duration.ofDays(7));
        caches(session);
        work.commit("Cache accounts");

        assertThat(digest("--since", "2026-02-05")).contains(WHY_CACHE).doesNotContain("Deliveries");
        assertThat(digest("--until", "2026-02-05")).contains(WHY_BACKOFF).doesNotContain("Accounts");
        assertThat(digest("--file", "Cache.java")).contains(WHY_CACHE).doesNotContain("Deliveries");
        assertThat(digest("--about", "fixed delay")).contains(WHY_BACKOFF).doesNotContain("Accounts");
        Output nothing = repository.rekal("digest", "--file", "Retry.java", "--since", "2026-02-05");
        assertThat(nothing)
                .isEqualTo(new Output(
                        1,
                        "",
                        "rekal: no recorded turn fits all that was asked for. Try fewer filters, or other words.\n"));
        assertThat(McpClient.text(McpClient.ask(repository, "digest {'since':'2026-02-05','markdown':true}")
                        .getFirst()))
                .contains("### Goals", WHY_CACHE)
                .doesNotContain("Deliveries");
    }

    @Test
    void logTakesTheFiltersOfSearch() {
        retries();
        work.commit("Retry deliveries");
        repository.checkpoint();
        work.pass(Duration.ofDays(7));
        caches(repository.claude());
        work.commit("Cache accounts");
        repository.checkpoint();

        for (String filter : List.of("--file=Cache.java", "--since=2026-02-05", "--commit=HEAD")) {
            assertThat(repository
                            .rekal("log", filter, "--source=claude-code")
                            .succeeded()
                            .out())
                    .contains("Cache accounts")
                    .doesNotContain("Retry deliveries");
        }
        assertThat(repository.rekal("log", "-n", "1", "--file", "Retry.java").out())
                .contains("Retry deliveries");
        assertThat(repository.rekal("log", "--source", "codex"))
                .isEqualTo(new Output(1, "", "rekal: no commit with a session passes these filters.\n"));
    }

    @Test
    void markdownHasOnlyWhatAPushWouldShareAndKeepsTextAsText() {
        ClaudeTranscript session = work.next(repository.claude()).human("Change the other project first");
        work.next(session)
                .edit(Sandbox.write(repository.root.resolve("elsewhere/x.txt"), "x"), "x")
                .assistant("The zeppelin is now filled with helium, because hydrogen would burn at the first spark.");
        works(
                session,
                "Add retries to the webhook client",
                "Retry.java",
                RETRY,
                "Deliveries for tenant hunter77 now back off, because @ops said that it fixes #12 and that the <img src=x> page with the `<b>` tag was down again.");
        work.commit("Retry deliveries");
        repository.checkpoint();
        repository.git("config", "rekal.redact", "hunter\\d+");

        assertThat(digest("HEAD~1..HEAD", "--markdown"))
                .contains(
                        "### Goals\n\n- human: Add retries",
                        "`@ops`",
                        "fixes `#12`",
                        "&lt;img src=x>",
                        "`<b>`",
                        "` turn 3)\n")
                .doesNotContain("zeppelin", "other project", "hunter77");
        Output ofTime = repository.rekal("digest", "--since", "2026-02-01", "--markdown");
        assertThat(ofTime.err()).contains("would not share");
        assertThat(ofTime.out()).doesNotContain("hunter77");
    }

    @Test
    void correctionsComeWithWhatTheyAnsweredAndRepeatsAreGrouped() {
        for (String words : List.of("please don't amend commits", "Don't amend the commits, it breaks the review")) {
            work.next(repository.claude())
                    .human("Add the header")
                    .assistant("I have amended the last commit with the new header.")
                    .human(words);
        }
        work.next(repository.claude())
                .human("Add a log line. Always log through the logging package.")
                .assistant("The value is read from the settings file at the start.")
                .human("no, it comes from the environment")
                .assistant("Then I will read it there.")
                .human("No worries, thanks!");

        assertThat(digest("--corrections"))
                .containsSubsequence(
                        "Said more than once\n",
                        " 2, ",
                        " 2] human: Don't amend the commits",
                        "(answering: I have amended the last commit",
                        "Rules\n",
                        "Always log through",
                        "Pushback\n",
                        "no, it comes from the environment (answering: The value is read")
                .doesNotContain("No worries", "please don't");
        assertThat(repository.git("status", "--porcelain")).isEmpty();
    }

    @Test
    void nothingToDigestIsSaidClearly() {
        retries();
        work.commit("Retry deliveries");
        repository.checkpoint();
        work.commit("By hand");
        work.commit("By hand again");

        Map.of(
                        "HEAD..HEAD",
                        "the range 'HEAD..HEAD' has no commits",
                        "--since=2026-03-01",
                        "no sessions then; the newest is of 2026-02-01",
                        "--about=zeppelin",
                        "no recorded turn fits",
                        "--corrections",
                        "nobody pushed back")
                .forEach((argument, message) -> {
                    Output output = repository.rekal("digest", argument);
                    assertThat(output.err()).contains(message);
                    assertThat(output.exitCode()).isEqualTo(1);
                });
        Output byHand = repository.rekal("digest", "HEAD~2..HEAD").succeeded();
        assertThat(byHand.out()).containsSubsequence("Digest of 2 commit(s)", ": By hand\n", ": By hand again\n");
        assertThat(byHand.err()).contains("no recorded session made any of the 2 commits");
        assertThat(repository.rekal("digest", "main..nowhere").err()).contains("not a range");
        assertThat(repository.rekal("digest").err()).contains("say what to digest");
    }

    @Test
    void aPageOfShortSessionsHasAllThatTheirOwnHave() {
        repository.git("switch", "--quiet", "--create", "topic");
        ClaudeTranscript retry = work.writes(
                        work.next(repository.claude()).human("Webhook deliveries get lost during outages."),
                        "Retry.java",
                        RETRY)
                .assistant("I rejected a fixed delay, which would stampede.");
        work.commit("Retry");
        ClaudeTranscript cache = work.writes(
                        work.next(repository.claude()).human("The account lookup is slow on every request."),
                        "Cache.java",
                        CACHE)
                .assistant("Still open: eviction of old entries is not implemented yet.");
        work.commit("Cache");
        repository.checkpoint();
        List<String> own = Stream.of(retry, cache)
                .flatMap(session -> statements(session.id).stream())
                .toList();

        assertThat(own).hasSize(4);
        assertThat(statements("main..topic")).containsExactlyInAnyOrderElementsOf(own);
        assertThat(statements("--since", "2026-01-01"))
                .map(line -> line.replaceFirst("^\\w+[:,] ", ""))
                .containsExactlyInAnyOrderElementsOf(own);
        assertThat(repository.json("digest", "main..topic", "--budget", "50").text("text"))
                .hasSizeLessThanOrEqualTo(200);
    }

    @Test
    void noReferenceIsLiveInMarkdown() {
        String address = "https://github.com/acme/shop/issues/7";
        List<String> references = List.of(
                address,
                "<https://gitlab.example/a/b/-/merge_requests/7>",
                "[it](https://github.com/acme/shop/pull/7)",
                "www.github.com/acme/shop/issues/7",
                "#7",
                "(gh-7)",
                "acme/shop#7",
                "!7",
                "ENG-7",
                "\\#7",
                "`a|b #7`",
                "`x`#7`y`",
                "_@bob_",
                "感谢@acme/bob");
        repository.git("switch", "--quiet", "--create", "topic");
        ClaudeTranscript session =
                work.next(repository.claude()).human("Please add retries, which fixes " + address + ".");
        references.forEach(reference -> session.assistant("This fixes " + reference + " because the delay is capped."));
        work.writes(session.assistant("/close"), "@bob/#7.java", RETRY);
        work.commit("Retry, because that fixes #7");
        repository.checkpoint();

        assertThat(repository.rekal("digest", "main..topic", "--markdown").out())
                .contains("fixes `" + address + "`.");
        for (String command : List.of(
                "digest main..topic --markdown",
                "digest --markdown " + session.id,
                "export " + session.id,
                "export main..topic",
                "report --markdown")) {
            String prose = HtmlRenderer.builder()
                    .build()
                    .render(Parser.builder()
                            .build()
                            .parse(repository
                                    .rekal(command.split(" "))
                                    .succeeded()
                                    .out()))
                    .replaceAll("<code>.*?</code>", " ");
            assertThat(prose).as(command).doesNotContain("/7", "#7", "-7", "!7", "@", "/close", "<a ");
        }
    }
}
