package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;

class ReasonsTest extends Workshop {
    private static final String ATTEMPTS = "src/Retry.java:2";
    private static final String GATEWAY =
            "The gateway bans a client at the thirteenth attempt, so MAX_ATTEMPTS must stay at 12.";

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
        ClaudeTranscript session = writes(
                next(repository.claude()).human("Make deliveries try again").assistant(GATEWAY),
                "src/Retry.java",
                RETRY);
        commit("Retry");
        return session;
    }

    @Test
    void aReviewFindingFarBackBeatsTheLastRequestAndTheSummary() {
        ClaudeTranscript session = next(repository.claude())
                .human("Review the sender")
                .assistant("""
        Findings:

        1. **Logging.** The log has no timestamps, which makes it hard to read.
        2. **Attempts.** %s
        3. **Naming.** Several helpers have names that hide what they do.
        """.formatted(GATEWAY))
                .human("fix them all");
        IntStream.range(0, 30).forEach(step -> session.assistant("Now let me look at helper " + step + ":"));
        writes(session, "src/Retry.java", RETRY).assistant("Done. All tests pass.");
        String sha = commit("Address the review");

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
    void aShortReplyPointsAtTheOptionThatItChose() {
        writes(
                next(repository.claude())
                        .human("How should failed deliveries be handled?")
                        .assistant("""
        a) Put them in a queue, because then an operator can decide about each one of them later on.

        b) Give up after half a day, because a customer who has been down so long has lost the events anyway.
        """)
                        .human("do b"),
                "src/Retry.java",
                RETRY);
        commit("Retry");

        assertThat(reasons(ATTEMPTS).toString())
                .contains("Give up after half a day")
                .doesNotContain("an operator");
    }

    @Test
    void aSubagentsEditHasItsParentsReasonAndAPlanItsPlanning() {
        String plan =
                "# Plan\n\n## Steps\n\nWrite the class that decides about the next delay, and have the sender ask it after each failure. Then add tests for the first and the last try, and update the manual where it speaks of failures.";
        next(repository.claude())
                .human("What limits do we have?")
                .assistant(GATEWAY)
                .call("ExitPlanMode", "plan", plan);
        ClaudeTranscript carrying =
                next(repository.claude()).human("Implement the following plan:\n\n" + plan, "planContent", plan);
        writes(next(carrying.subagent("a1")).human("Write src/Retry.java"), "src/Retry.java", RETRY);
        commit("Retry");

        assertThat(reasons(ATTEMPTS)).contains("written|" + GATEWAY);
    }

    @Test
    void aLineIsFollowedBackThroughARenameAndAMove() {
        ClaudeTranscript first = wroteRetry();
        String renamed = RETRY.replace("MAX_ATTEMPTS", "MAX_ATTEMPT_COUNT");
        ClaudeTranscript second = next(repository.claude()).human("The linter wants longer names for constants");
        next(second)
                .result(
                        second.call(
                                "Edit",
                                "file_path",
                                type("src/Retry.java", renamed).toString(),
                                "old_string",
                                RETRY,
                                "new_string",
                                renamed),
                        "ok",
                        false);
        commit("Lint");
        assertThat(why(ATTEMPTS)).containsExactly(second.id, first.id);

        type("src/Retry.java", "final class Retry {}\n");
        type("src/Backoff.java", "// Moved by a person.\n" + renamed.replace("class Retry", "class Backoff"));
        commit("Split");

        assertThat(reasons("src/Backoff.java:3")).contains("written|" + GATEWAY);
        assertThat(repository.rekal("why", "src/Backoff.java:3").out())
                .contains(
                        "assistant, of an earlier form: The gateway",
                        "wrote an earlier form in another file, src/Retry.java",
                        "grew from a line of");
    }

    @Test
    void theParagraphOfTheCommitsMessageThatIsAboutTheLineNeedsNoSession() {
        type("src/Retry.java", RETRY);
        type("src/AccountCache.java", CACHE);
        commit(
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
        type("src/Retry.java", RETRY);
        type("src/AccountCache.java", CACHE);
        commit("Begin again");
        next(repository.claude())
                .human("Explain the sender")
                .assistant(
                        "MAX_ATTEMPTS is 12 on purpose, because the gateway would ban a client whose retry fails once more.")
                .assistant("I opened the file that has LIFETIME and isFresh, and the one with the retry.");

        assertThat(reasons(ATTEMPTS)).singleElement().asString().startsWith("discussed|MAX_ATTEMPTS is 12");
        assertThat(repository.rekal("why", ATTEMPTS).out()).contains("related, assistant:", "did not write it");
        assertThat(reasons("src/AccountCache.java:3")).isEmpty();
    }

    @Test
    void aLaterObjectionIsShownBesideTheReason() {
        wroteRetry();
        next(repository.claude())
                .human(
                        "MAX_ATTEMPTS = 12 is too low since the new gateway, and we lose deliveries because the retry ends early.");

        assertThat(reasons(ATTEMPTS))
                .contains("written|" + GATEWAY)
                .last()
                .asString()
                .startsWith("later|MAX_ATTEMPTS = 12 is too low");
    }

    @Test
    void aRewoundTurnAndPastedOutputAreNoReasons() {
        wroteRetry();
        String pasted = repository.rekal("why", ATTEMPTS).out();
        ClaudeTranscript session = next(repository.claude())
                .human("Look at the cache")
                .assistant("I have read it, and it is rather small.");
        String before = session.last;
        session.human("Make LIFETIME 30 seconds because the auditor asked for it")
                .assistant("I will, and it needs no other change.");
        session.last = before;
        writes(
                session.human("Cache the accounts for a short lifetime, as in:\n" + pasted),
                "src/AccountCache.java",
                CACHE);
        commit("Cache");

        assertThat(reasons("src/AccountCache.java:2").toString())
                .contains("short lifetime")
                .doesNotContain("auditor", "gateway");
    }

    @Test
    void aSymbolIsFoundByItsNameAndSeveralAreListed() {
        wroteRetry();
        type(
                "fee.py",
                "RATE = 3\n\nclass Fee:\n    def total(self):\n        return RATE\n\nclass Tax:\n    def total(self):\n        return nextDelay(1)\n");
        type("main.go", "const (\n\tmaxPorts = 4\n)\n\nfunc (s *Server) Listen(port int) error {\n\treturn nil\n}\n");
        type("app.ts", "export const parseAll = (text: string) => {\n  return text;\n};\n");
        commit("More");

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
        commit("Drop it");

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
    void anExportOpensWithTheReasonsOfTheTurnsThatMayLeave() {
        ClaudeTranscript session =
                next(repository.claude()).human("Retry in my private project, because the zeppelin client is secret");
        next(session).edit(repository.root.resolve("home/private/Retry.java"), "class Private {}");
        writes(next(session).human("Make deliveries try again").assistant(GATEWAY), "src/Retry.java", RETRY);
        commit("Retry");
        repository.checkpoint();

        assertThat(repository.rekal("why", "HEAD").out()).contains("zeppelin");
        assertThat(repository.rekal("export", "HEAD").succeeded().out())
                .startsWith("## Why\n")
                .containsSubsequence("- The gateway bans", "turn 2)")
                .doesNotContain("zeppelin");
    }

    @Test
    void aTerminalGetsWrappedAndMarkedQuotesAndAPipePlainOnes() {
        writes(
                next(repository.claude())
                        .human("Make deliveries try again")
                        .assistant(
                                "The **gateway** [bans](https://example.com) a client at the *thirteenth* attempt, so `MAX_ATTEMPTS` must stay at 12 in `src/**`."),
                "src/Retry.java",
                RETRY);
        commit("Retry");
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
    void aSearchShowsTheAnswerBesideItsQuestionAndStaysWithinItsRoom() {
        next(repository.claude())
                .human("Why is the pelican's cage painted green?")
                .assistant("Let me check the notes.")
                .assistant("The keeper found that it calms the bird, and it hides the algae as well.");
        for (int number = 0; number < 8; number++) {
            ClaudeTranscript session = next(repository.claude());
            for (int turn = 0; turn < 12; turn++) {
                session.assistant(("The cage of run " + number + " has part" + turn + " and piece" + turn + " at side"
                                + turn + " and w" + number + turn + ". ")
                        .repeat(12));
            }
        }
        repository.checkpoint();

        assertThat(repository.rekal("search", "why is the pelican cage green").out())
                .containsSubsequence("human: Why is the pelican", "assistant, turn 2: The keeper found")
                .doesNotContain("Let me check");
        assertThat(repository.rekal("search", "cage part").out().length()).isBetween(2500, 4000);
    }
}
