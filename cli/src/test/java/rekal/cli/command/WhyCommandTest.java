package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.NoteReplies;
import rekal.testkit.Output;
import rekal.testkit.Timeline;

class WhyCommandTest extends InRepository {
    private static final String ATTEMPTS = "src/Retry.java:2";

    private static final String GATEWAY =
            "The gateway bans a client at the thirteenth attempt, so MAX_ATTEMPTS must stay at 12.";

    private Timeline work;

    @BeforeEach
    void makeTheFirstCommit() {
        work = new Timeline(repository);
    }

    /** Captures, and returns the sessions behind a target. */
    private List<Json> sources(String target) {
        repository.checkpoint();
        return repository.json("why", target).get("sessions").items();
    }

    private List<String> why(String target) {
        return sources(target).stream()
                .map(session -> session.text("native_id"))
                .toList();
    }

    /** Each as "source|text". */
    private List<String> reasons(String... target) {
        repository.checkpoint();
        return repository
                .json(Stream.concat(Stream.of("why"), Stream.of(target)).toArray(String[]::new))
                .get("reasons")
                .items()
                .stream()
                .map(reason -> reason.text("source") + "|" + reason.text("text"))
                .toList();
    }

    private ClaudeTranscript wroteRetry() {
        ClaudeTranscript session = work.writes(
                work.next(repository.claude())
                        .human("Make deliveries try again")
                        .assistant(GATEWAY),
                "src/Retry.java",
                RETRY);
        work.commit("Retry");
        return session;
    }

    @Test
    @Tag("long")
    void aNoteOpensTheAnswerWithTheWordsThatItCites() {
        String noted = "It stops at 12, because one more attempt gets a client banned.";
        work.writes(
                work.next(repository.claude()).human("Retry deliveries").assistant(GATEWAY), "src/Retry.java", RETRY);
        work.commit("Retry");
        assertThat(repository.rekal("why", ATTEMPTS).err()).contains("--write");
        Path prompts = directory.resolve("prompts");
        repository.rekal("notes", "--prompts", prompts.toString()).succeeded();
        NoteReplies.of(NoteReplies.note("decision", noted, "gateway bans").on(ATTEMPTS))
                .answerAll(prompts);
        repository.rekal("notes", "--replies", prompts.toString()).succeeded();

        Output output = repository.rekal("why", ATTEMPTS);

        assertThat(output.err()).isEmpty();
        assertThat(output.out())
                .containsSubsequence("model's note: " + noted, "from assistant: " + GATEWAY, "--turn 1")
                .containsOnlyOnce(GATEWAY);
        assertThat(repository.json("why", ATTEMPTS).get("reasons").items())
                .singleElement()
                .satisfies(reason -> {
                    assertThat(reason.text("source")).isEqualTo("note");
                    assertThat(output.out()).contains("note " + reason.text("note_id"));
                    assertThat(reason.text("kind")).isEqualTo("decision");
                    assertThat(reason.get("cites").items().getFirst().text("text"))
                            .isEqualTo(GATEWAY);
                });
    }

    @Test
    void aReviewFindingFarBackBeatsTheLastRequestAndTheSummary() {
        ClaudeTranscript session = work.next(repository.claude())
                .human("Review the sender")
                .assistant("""
        Findings:

        1. **Logging.** The log has no timestamps, which makes it hard to read.
        2. **Attempts.** %s
        3. **Naming.** Several helpers have names that hide what they do.
        """.formatted(GATEWAY))
                .human("fix them all");
        IntStream.range(0, 30).forEach(step -> session.assistant("Now let me look at helper " + step + ":"));
        work.writes(session, "src/Retry.java", RETRY).assistant("Done. All tests pass.");
        String sha = work.commit("Address the review");

        assertThat(reasons(ATTEMPTS).getFirst())
                .startsWith("written|")
                .contains(GATEWAY)
                .doesNotContain("**");
        Json answer = repository.json("why", ATTEMPTS);
        assertThat(answer.text("code")).isEqualTo("static final int MAX_ATTEMPTS = 12;");
        assertThat(answer.get("reasons").items().getFirst().toString())
                .contains("\"role\":\"assistant\"", "\"turn\":1", "\"commit\":\"" + sha);
        assertThat(reasons(ATTEMPTS).toString()).doesNotContain("let me look", "fix them all");
    }

    @Test
    void aLineIsFollowedBackThroughARenameAndAMove() {
        ClaudeTranscript first = wroteRetry();
        String renamed = RETRY.replace("MAX_ATTEMPTS", "MAX_ATTEMPT_COUNT");
        ClaudeTranscript second = work.next(repository.claude()).human("The linter wants longer names for constants");
        work.next(second)
                .result(
                        second.call(
                                "Edit",
                                "file_path",
                                work.type("src/Retry.java", renamed).toString(),
                                "old_string",
                                RETRY,
                                "new_string",
                                renamed),
                        "ok",
                        false);
        work.commit("Lint");
        assertThat(why(ATTEMPTS)).containsExactly(second.id, first.id);

        work.type("src/Retry.java", "final class Retry {}\n");
        work.type("src/Backoff.java", "// Moved by a person.\n" + renamed.replace("class Retry", "class Backoff"));
        work.commit("Split");

        assertThat(reasons("src/Backoff.java:3")).contains("written|" + GATEWAY);
        assertThat(repository.rekal("why", "src/Backoff.java:3").out())
                .contains(
                        "assistant, of an earlier form: The gateway",
                        "wrote an earlier form in another file, src/Retry.java",
                        "grew from a line of");
    }

    @Test
    void theParagraphOfTheCommitsMessageThatIsAboutTheLineNeedsNoSession() {
        work.type("src/Retry.java", RETRY);
        work.type("src/AccountCache.java", CACHE);
        work.commit(
                "Harden the service\n\nAccounts get a lifetime of 30 seconds in the cache, so that a\nsuspension takes effect soon.\n\n"
                        + GATEWAY + "\n\nSigned-off-by: Dev <dev@example.com>");

        assertThat(reasons(ATTEMPTS)).containsExactly("commit|" + GATEWAY);
        assertThat(reasons("src/AccountCache.java:2"))
                .containsExactly(
                        "commit|Accounts get a lifetime of 30 seconds in the cache, so that a suspension takes effect soon.");
        Output output = repository.rekal("why", ATTEMPTS);
        assertThat(output.exitCode()).isEqualTo(1);
        assertThat(output.out()).contains("commit message: The gateway", "git show");
        assertThat(output.err()).contains("no recorded session");
    }

    @Test
    void anotherSessionCountsOnlyWithARareNameAndAPurpose() {
        work.type("src/Retry.java", RETRY);
        work.type("src/AccountCache.java", CACHE);
        work.commit("Begin again");
        work.next(repository.claude())
                .human("Explain the sender")
                .assistant(
                        "MAX_ATTEMPTS is 12 on purpose, because the gateway would ban a client whose retry fails once more.")
                .assistant("I opened the file that has LIFETIME and isFresh, and the one with the retry.");

        assertThat(reasons(ATTEMPTS)).singleElement().asString().startsWith("discussed|MAX_ATTEMPTS is 12");
        assertThat(repository.rekal("why", ATTEMPTS).out()).contains("related, assistant:", "did not write it");
        assertThat(reasons("src/AccountCache.java:3")).isEmpty();
    }

    @Test
    void aRewoundTurnAndPastedOutputAreNoReasons() {
        wroteRetry();
        String pasted = repository.rekal("why", ATTEMPTS).out();
        ClaudeTranscript session = work.next(repository.claude())
                .human("Look at the cache")
                .assistant("I have read it, and it is rather small.");
        String before = session.last;
        session.human("Make LIFETIME 30 seconds because the auditor asked for it")
                .assistant("I will, and it needs no other change.");
        session.last = before;
        work.writes(
                session.human("Cache the accounts for a short lifetime, as in:\n" + pasted),
                "src/AccountCache.java",
                CACHE);
        work.commit("Cache");

        assertThat(reasons("src/AccountCache.java:2").toString())
                .contains("short lifetime")
                .doesNotContain("auditor", "gateway");
    }

    @Test
    void aSymbolIsFoundByItsNameAndSeveralAreListed() {
        wroteRetry();
        work.type(
                "fee.py",
                "RATE = 3\n\nclass Fee:\n    def total(self):\n        return RATE\n\nclass Tax:\n    def total(self):\n        return nextDelay(1)\n");
        work.type(
                "main.go",
                "const (\n\tmaxPorts = 4\n)\n\nfunc (s *Server) Listen(port int) error {\n\treturn nil\n}\n");
        work.type("app.ts", "export const parseAll = (text: string) => {\n  return text;\n};\n");
        work.commit("More");

        Map.of(
                        "MAX_ATTEMPTS",
                        ATTEMPTS + " ",
                        "Retry.nextDelay()",
                        "src/Retry.java:5-8 ",
                        "RATE",
                        "fee.py:1 ",
                        "Tax.total",
                        "fee.py:8-9 ",
                        "maxPorts",
                        "main.go:2 ",
                        "Server.Listen",
                        "main.go:5-7 ",
                        "app.ts:parseAll",
                        "app.ts:1-3 ",
                        "Retry.java:2",
                        ATTEMPTS + " ")
                .forEach((symbol, place) -> {
                    Output output = repository.rekal("why", symbol);
                    assertThat(output.exitCode()).as(output.err()).isLessThan(2);
                    assertThat(output.out() + output.err().replace(".\n", " "))
                            .as(symbol)
                            .contains(place);
                });
        assertThat(reasons("MAX_ATTEMPTS")).contains("written|" + GATEWAY);
        Output several = repository.rekal("why", "total");
        assertThat(several.exitCode()).isEqualTo(2);
        assertThat(several.err()).contains("2 places", "fee.py:4  def total", "fee.py:8  def total");
    }

    @Test
    void aLineIsAskedAboutAsItWasAtACommit() {
        ClaudeTranscript session = wroteRetry();
        repository.git("rm", "--quiet", "src/Retry.java");
        work.commit("Drop it");

        assertThat(reasons(ATTEMPTS, "--at", "HEAD~1")).contains("written|" + GATEWAY);
        assertThat(repository
                        .json("why", "nextDelay", "--at", "HEAD~1")
                        .get("sessions")
                        .toString())
                .contains(session.id);
        assertThat(repository.rekal("why", ATTEMPTS, "--at", "HEAD").err()).contains("at that commit");
        assertThat(repository.rekal("why", ATTEMPTS, "--at", "nope").err()).contains("not a commit");
        assertThat(repository.rekal("why", "HEAD", "--at", "HEAD~1").err()).contains("--at goes with a file");
    }

    @Test
    void aDeletionIsToldBeforeTheReasonsThatItOverturned() {
        String ceiling = "        long ceiling = Math.min(MAX_DELAY.toMillis(), 1000L << attempt);\n";
        String reversal = "Take the cap out again, because the gateway now spreads the retries itself.";
        wroteRetry();
        ClaudeTranscript remover = work.next(repository.claude()).human(reversal);
        Path file = work.type("src/Retry.java", RETRY.replace(ceiling, ""));
        work.next(remover)
                .result(
                        remover.call("Edit", "file_path", file.toString(), "old_string", ceiling, "new_string", ""),
                        "ok",
                        false);
        String deletion = work.commit("Uncap");

        assertThat(why("nextDelay")).hasSize(2).endsWith(remover.id);
        assertThat(reasons("nextDelay")).startsWith("written|" + reversal);
        List<Json> history = repository.json("why", "nextDelay").get("history").items();
        assertThat(history).map(change -> change.text("change")).containsExactly("removed", "added");
        assertThat(history.getFirst().text("commit")).isEqualTo(deletion);
        assertThat(history.getFirst().get("reason").text("text")).isEqualTo(reversal);
        assertThat(repository.rekal("why", "nextDelay").succeeded().out())
                .containsSubsequence("removed 1 line: Uncap", "- long ceiling", reversal, "added: Retry")
                .containsOnlyOnce("human: " + reversal);
        assertThat(repository.json("why", ATTEMPTS).get("history").items())
                .map(change -> change.text("subject"))
                .containsExactly("Retry");

        repository.git("rm", "--quiet", "src/Retry.java");
        String removal = work.commit("Drop it\n\nThe queue retries by itself, so nothing calls this any more.");
        assertThat(List.of("MAX_ATTEMPTS", "src/Retry.java"))
                .allSatisfy(gone -> assertThat(
                                repository.rekal("why", gone).succeeded().out())
                        .containsSubsequence(
                                gone + " was removed in " + removal.substring(0, 7),
                                "The queue retries by itself",
                                "added: Retry"));
    }

    @Test
    @Tag("long")
    void theReasonForANameThatIsGoneIsMarkedThoughTheRestOfItsExchangeStands() {
        ClaudeTranscript session = work.next(repository.claude())
                .human("Add the retries and the cache.")
                .assistant("The cache has a short lifetime, because a suspension must take effect on every server.");
        work.writes(session, "src/Retry.java", RETRY);
        work.writes(session, "src/Cache.java", "int shortLifetime = 30;\n");
        work.commit("Retry and cache");
        repository.git("rm", "--quiet", "src/Cache.java");
        String removal = work.commit("Drop the cache");

        assertThat(repository.json("why", "src/Cache.java").get("reasons").items())
                .filteredOn(reason -> reason.text("source").equals("written"))
                .isNotEmpty()
                .allMatch(reason -> reason.text("standing_commit").equals(removal));
    }

    @Test
    @Tag("long")
    void aPersonsDeletionDoesNotGetTheReasonOfASessionInTheSameCommit() {
        wroteRetry();
        String added = "// Operators may watch the dashboard for parked deliveries.\n";
        ClaudeTranscript other =
                work.next(repository.claude()).human("Mention the dashboard, because operators keep asking for it");
        work.writes(other, "src/Retry.java", added);
        work.type("src/Retry.java", added + RETRY.replaceFirst(".*long ceiling.*\n", ""));
        work.commit("Tidy");

        assertThat(why("nextDelay")).hasSize(1).doesNotContain(other.id);
        assertThat(repository.rekal("why", "nextDelay").out())
                .contains("removed 1 line: Tidy")
                .doesNotContain("dashboard");
    }

    @Test
    @Tag("long")
    void aReplacedReasonIsMarkedInTheTextTheJsonAndAnExport() {
        wroteRetry();
        work.type("src/Retry.java", "final class Queue {}\n");
        String replacing = work.commit("Use the *queue*");
        String warning = "replaced in " + replacing.substring(0, 7) + ": Use the ";

        assertThat(reasons(ATTEMPTS, "--at", "HEAD~1")).contains("written|" + GATEWAY);
        assertThat(repository.json("why", ATTEMPTS, "--at", "HEAD~1").toString())
                .contains("\"standing\":\"replaced\",\"standing_commit\":\"" + replacing);
        assertThat(repository.rekal("why", ATTEMPTS, "--at", "HEAD~1").out())
                .contains("[" + warning + "*queue*]\n  assistant: " + GATEWAY);
        assertThat(repository.rekal("export", "HEAD~1").out())
                .contains("replaced in " + replacing.substring(0, 7))
                .doesNotContain("Use the");
        repository.git("update-ref", "refs/remotes/origin/main", "HEAD");
        assertThat(repository.rekal("export", "HEAD~1").out()).contains(warning + "\\*queue\\*");
    }

    @Test
    @Tag("long")
    void aSessionThatGaveNoReasonIsNamed() {
        work.writes(work.next(repository.claude()).human("ok"), "src/Retry.java", RETRY);
        work.commit("Retry");

        assertThat(repository.rekal("why", ATTEMPTS).succeeded().out())
                .containsPattern("No reason found in session (\\w+), which made it: rekal show \\1 --turn 0");
    }

    @Test
    void anExportOpensWithTheReasonsOfTheTurnsThatMayLeave() {
        ClaudeTranscript session = work.next(repository.claude())
                .human("Retry in my private project, because the zeppelin client is secret");
        work.next(session).edit(repository.root.resolve("home/private/Retry.java"), "class Private {}");
        work.writes(work.next(session).human("Make deliveries try again").assistant(GATEWAY), "src/Retry.java", RETRY);
        work.commit("Retry");
        repository.checkpoint();

        assertThat(repository.rekal("why", "HEAD").out()).contains("zeppelin");
        assertThat(repository.rekal("export", "HEAD").succeeded().out())
                .startsWith("## Why\n")
                .containsSubsequence("- The gateway bans", "turn 2)")
                .doesNotContain("zeppelin");
    }

    @Test
    void aTerminalGetsWrappedAndMarkedQuotesAndAPipePlainOnes() {
        work.writes(
                work.next(repository.claude())
                        .human("Make deliveries try again")
                        .assistant(
                                "The **gateway** [bans](https://example.com) a client at the *thirteenth* attempt, so `MAX_ATTEMPTS` must stay at 12 in `src/**`."),
                "src/Retry.java",
                RETRY);
        work.commit("Retry");
        assertThat(repository.rekal("why", ATTEMPTS).out())
                .contains(
                        "assistant: The gateway bans a client at the thirteenth attempt, so `MAX_ATTEMPTS` must stay at 12 in `src/**`.\n")
                .doesNotContain("\u001B");

        repository.variables.putAll(Map.of("REKAL_TERMINAL", "out", "COLUMNS", "60"));

        for (String shown : List.of(
                repository.rekal("why", ATTEMPTS).out(),
                repository.rekal("search", "MAX_ATTEMPTS").out())) {
            assertThat(shown).contains("\u001B[1;31mMAX_ATTEMPTS\u001B[0m").doesNotContain("`");
            assertThat(shown.replaceAll("\u001B\\[[\\d;]*m", "")
                            .lines()
                            .filter(line -> !line.contains("rekal show") && line.startsWith("  ")))
                    .allMatch(line -> line.length() <= 60);
        }
    }

    @Test
    void quotesTheRequestAndTheExplanationsButNoNarration() {
        ClaudeTranscript session = work.next(repository.claude())
                .human("Deliveries are lost when an endpoint is down")
                .assistant("Let me check the sender.")
                .assistant("A fixed delay would bring every delivery back at once, so the wait needs jitter.")
                .human("yes, go ahead")
                .assistant("Now I'll write the class:");
        work.writes(session, "src/Retry.java", RETRY)
                .assistant("Let me run the tests.")
                .assistant("The wait is now random below a ceiling that doubles with each attempt.")
                .human("Next, rename the billing module")
                .assistant("The billing module is renamed, and all of its imports are updated to match.");
        work.commit("Retry");

        assertThat(sources("src/Retry.java:6").getFirst().get("turns").items())
                .map(turn -> turn.number("index"))
                .containsExactly(0L, 2L, 6L);
        assertThat(repository.rekal("why", "src/Retry.java:6").succeeded().out())
                .containsSubsequence(
                        "Retry", "| long ceiling", "needs jitter", "evidence: lines", "rekal show", "--turn 4")
                .contains("Deliveries are lost", "random below")
                .doesNotContain("Let me", "billing", "alive");
    }

    @Test
    void aBadTargetIsNamed() {
        work.type("src/binary", "\0\1");
        Map.of(
                        "README:7",
                        "lines 1 to 1",
                        "README:0",
                        "lines 1 to 1",
                        "missing.txt:3",
                        "neither a file nor a commit",
                        "a..b",
                        "neither a file nor a commit",
                        "src",
                        "is a folder",
                        "src/binary:1",
                        "not text",
                        "../home/.gitconfig",
                        "outside")
                .forEach((target, message) -> {
                    Output output = repository.rekal("why", target);
                    assertThat(output.exitCode()).as(target).isEqualTo(2);
                    assertThat(output.err()).contains(message);
                });
    }

    @Test
    void linesThatNoCommitHasCapturedAreExplained() {
        work.agentWrites("Retry.java", RETRY);

        assertThat(repository.rekal("why", "Retry.java:6").succeeded().out())
                .contains("not committed yet", "Please write the class");
    }

    @Test
    void aMergeAndItsRangeHaveOneCount() {
        repository.git("checkout", "--quiet", "-b", "topic");
        work.agentWrites("Retry.java", RETRY);
        work.commit("Retry");
        work.agentWrites("AccountCache.java", CACHE);
        work.commit("Cache");
        repository.git("checkout", "--quiet", "main");
        work.later("merge", "--quiet", "--no-ff", "--message", "Merge", "topic");

        assertThat(List.of("HEAD", "HEAD^1..HEAD^2", "HEAD^1..HEAD"))
                .allSatisfy(target ->
                        assertThat(repository.rekal("why", target).out()).contains("2 of 2 commits"));
    }

    @Test
    void explainPrintsWhatEachFeatureAddsToAReason() {
        wroteRetry();
        repository.checkpoint();

        Json reason = repository
                .json("why", ATTEMPTS, "--explain")
                .get("reasons")
                .items()
                .getFirst();
        assertThat(reason.text("text")).isEqualTo(GATEWAY);
        assertThat(reason.get("explain").fields()).containsKeys("code", "reason", "near_edit", "long_turn");
        double sum = reason.get("explain").fields().values().stream()
                .mapToDouble(share -> Double.parseDouble(share.toString()))
                .sum();
        assertThat(repository.rekal("why", ATTEMPTS, "--explain").out())
                .containsSubsequence(
                        GATEWAY, "  score: " + (int) sum + ".", "near_edit +1.20", "long_turn -0.", "rekal show");
        assertThat(repository.rekal("why", ATTEMPTS).out()).doesNotContain("score");
        assertThat(repository.json("why", ATTEMPTS).toString()).doesNotContain("explain\"");
    }
}
