package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.ledger.Ulid;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** Digests of commits, times, files and topics. */
class DigestPagesTest extends Workshop {
    private static final String WHY_BACKOFF =
            "Deliveries now back off exponentially, because a fixed delay would bring all of them back to the endpoint in the same second.";
    private static final String WHY_CACHE =
            "Accounts are now kept in memory for 30 seconds, because a suspension must take effect on every server quickly.";

    private ClaudeTranscript works(ClaudeTranscript session, String request, String file, String text, String summary) {
        return next(writes(next(session).human(request), file, text)).assistant(summary);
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

    @Test
    void aRangeHasTheTurnsBehindItsCommitsAndNoOthers() {
        ClaudeTranscript first = works(
                repository.claude(),
                "Add the payroll export",
                "pay.txt",
                Fixtures.LINE,
                "Salaries are now rounded down, because the bank refuses fractions of a cent in a transfer.");
        commit("Export the payroll");
        later("switch", "--quiet", "--create", "topic");
        caches(first);
        commit("Cache accounts");
        retries();
        commit("Retry deliveries");
        next(first)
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

        later("switch", "--quiet", "main");
        later("merge", "--quiet", "--no-ff", "--no-edit", "topic");
        assertThat(digest("HEAD")).contains(WHY_BACKOFF, WHY_CACHE).doesNotContain("Salaries");
    }

    @Test
    void aTimeAFileAndATopicEachNarrowTheTurnsAndCombine() {
        ClaudeTranscript session = retries();
        commit("Retry deliveries");
        pass(Duration.ofDays(7));
        caches(session);
        commit("Cache accounts");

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
        assertThat(McpTest.text(McpTest.ask(repository, "digest {'since':'2026-02-05','markdown':true}")
                        .getFirst()))
                .contains("### Goals", WHY_CACHE)
                .doesNotContain("Deliveries");
    }

    @Test
    void logTakesTheFiltersOfSearch() {
        retries();
        commit("Retry deliveries");
        repository.checkpoint();
        pass(Duration.ofDays(7));
        caches(repository.claude());
        commit("Cache accounts");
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
    void whatIsRepeatedStandsOnceAndTheLaterWordStands() {
        caches(repository.claude());
        retries();
        retries();
        works(
                repository.claude(),
                "Make the suspension quicker",
                "Cache.java",
                CACHE.replace("30", "10"),
                WHY_CACHE.replace("30", "10"));
        works(
                repository.claude(),
                "Add a store for the sessions",
                "a.txt",
                Fixtures.LINE,
                "Login sessions are now stored in Redis, because every server must see the same ones after a restart.");
        works(
                repository.claude(),
                "Change the store",
                "a.txt",
                Fixtures.LINE + 2,
                "Postgres now holds them instead of Redis, because nobody wants to be paged for one more service.");

        assertThat(digest("--since", "2026-02-01"))
                .containsOnlyOnce(WHY_BACKOFF)
                .contains("for 10 seconds", "Postgres now holds")
                .doesNotContain("30 seconds", "stored in Redis");
    }

    @Test
    void aStatementBringsWhatItLeansOnAndARefusalWhatItRefuses() {
        String id = next(repository.claude())
                .human("Fix the slow nightly report")
                .assistant("""
                Two ways are open:

                1. Add an index on the orders table, which makes each insert a little slower.
                2. Copy the whole orders table to a warehouse every night before the report runs.""")
                .human("skip 2")
                .assistant("""
                        The planner scans every order for each customer. That is the root cause, because the join has no index to use.

                        All 31 tests pass. Now let me look at the linter, because it complained.

                        Files changed: `db/orders.sql`, `src/Report.java`, `src/ReportTest.java`""")
                .id;

        assertThat(digest(id))
                .contains(
                        "The planner scans every order for each customer. That is the root cause",
                        "human: skip 2 (answering: Copy the whole orders table")
                .doesNotContain("tests pass", "linter", "ReportTest", "Open ends");
    }

    @Test
    void manyPiecesOfWorkEachGetAHeadingAndALongOneDoesNotCrowdOutTheOthers() {
        ClaudeTranscript talkative = retries();
        for (String part : "queue socket header cursor ledger banner parser router mailer ticket".split(" ")) {
            works(
                    talkative,
                    "Fix the " + part,
                    part,
                    Fixtures.LINE + part,
                    "The root cause was that %1$sPool never closed its %1$sHandle, so each %1$sRequest leaked one %1$sBuffer."
                            .formatted(part));
        }
        List<String> others = List.of(
                "Invoices now hold cents, because a double has no exact form for most prices that customers pay.",
                WHY_CACHE,
                "The report now takes a clock, because the build failed whenever it happened to run across midnight.");
        others.forEach(summary -> works(repository.claude(), "Go on", "b.txt", summary, summary));

        assertThat(digest("--since", "2026-02-01", "--budget", "400"))
                .contains(others)
                .contains("Cause: The root cause", "\nSession ");
    }

    @Test
    void markdownHasOnlyWhatAPushWouldShareAndKeepsTextAsText() {
        ClaudeTranscript session = next(repository.claude()).human("Change the other project first");
        next(session)
                .edit(Sandbox.write(repository.root.resolve("elsewhere/x.txt"), "x"), "x")
                .assistant("The zeppelin is now filled with helium, because hydrogen would burn at the first spark.");
        works(
                session,
                "Add retries to the webhook client",
                "Retry.java",
                RETRY,
                "Deliveries for tenant hunter77 now back off, because @ops said that it fixes #12 and that the <img src=x> page with the `<b>` tag was down again.");
        commit("Retry deliveries");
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
            next(repository.claude())
                    .human("Add the header")
                    .assistant("I have amended the last commit with the new header.")
                    .human(words);
        }
        next(repository.claude())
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
        commit("Retry deliveries");
        repository.checkpoint();
        commit("By hand");
        commit("By hand again");

        Map.of(
                        "HEAD..HEAD",
                        "the range 'HEAD..HEAD' has no commits",
                        "HEAD~2..HEAD",
                        "no recorded session made any of the 2 commits",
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
        assertThat(repository.rekal("digest", "main..nowhere").err()).contains("not a range");
        assertThat(repository.rekal("digest").err()).contains("say what to digest");
    }
}
