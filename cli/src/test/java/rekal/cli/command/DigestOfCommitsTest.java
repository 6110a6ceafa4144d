package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.reader.OwnOutput;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Timeline;

/** How a digest follows git: its pieces of work, and what still stands. */
class DigestOfCommitsTest extends InRepository {
    private static final String WHY_BACKOFF =
            "Deliveries now back off exponentially, because a fixed delay would bring all of them back to the endpoint in the same second.";
    private static final String WHY_CACHE =
            "Accounts are now kept in memory for 30 seconds, because a suspension must take effect on every server quickly.";
    private static final String WHY_CENTS = "A double has no exact form for most prices that customers pay.";

    private Timeline work;

    @BeforeEach
    void makeTheFirstCommit() {
        work = new Timeline(repository);
    }

    private ClaudeTranscript works(ClaudeTranscript session, String request, String file, String text, String summary) {
        return work.next(work.writes(work.next(session).human(request), file, text))
                .assistant(summary);
    }

    private ClaudeTranscript retries(ClaudeTranscript session) {
        return works(session, "Add retries to the webhook client", "Retry.java", RETRY, WHY_BACKOFF);
    }

    private ClaudeTranscript caches(ClaudeTranscript session) {
        return works(session, "Speed up the account lookup", "Cache.java", CACHE, WHY_CACHE);
    }

    private void branch(String name) {
        work.later("switch", "--quiet", "--create", name, "main");
    }

    private String merge(String branch, String message) {
        work.later("switch", "--quiet", "main");
        return work.later("merge", "--quiet", "--no-ff", "--message", message, branch);
    }

    private String commitByHand(String file, String message) {
        work.type(file, "final long amountInCentsOf" + file + " = Math.round(price * 100);\n");
        return work.commit(message);
    }

    private String remove(String file, String subject) {
        repository.git("rm", "--quiet", file);
        return work.commit(subject);
    }

    private Output run(String... arguments) {
        repository.checkpoint();
        return repository
                .rekal(Stream.concat(Stream.of("digest"), Stream.of(arguments)).toArray(String[]::new))
                .succeeded();
    }

    private String digest(String... arguments) {
        return run(arguments).out();
    }

    private Json statement(String text, String target) {
        return repository.json("digest", target).get("statements").items().stream()
                .filter(statement -> statement.text("text").equals(text))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aTimeNamesEveryPieceOfWorkAndFilesEachStatementUnderItsCommit() {
        branch("retries");
        ClaudeTranscript session = retries(repository.claude());
        work.commit("Retry deliveries");
        branch("cache");
        caches(session);
        work.commit("Speed up the account lookup");
        merge("retries", "Merge pull request #7 from acme/retries\n\nSurvive outages");
        merge("cache", "Merge branch 'cache'");
        String direct = commitByHand("Invoice", "Hold cents\n\n" + WHY_CENTS + "\n\nSigned-off-by: Ann <a@b.example>");
        branch("draft");
        commitByHand("Draft", "Sketch the export");

        assertThat(digest("--since", "2026-01-01"))
                .containsSubsequence(
                        "\nBranch retries: Survive outages (#7)\n",
                        WHY_BACKOFF,
                        "\nBranch cache: Speed up the account lookup (merged in ",
                        WHY_CACHE,
                        "\nCommit " + direct.substring(0, 7) + ": Hold cents\n",
                        WHY_CENTS,
                        "- Branch draft: Sketch the export (not merged")
                .containsOnlyOnce("Speed up the account lookup")
                .doesNotContain("Signed-off-by");
        assertThat(OwnOutput.without(digest("--since", "2026-01-01", "--markdown")))
                .isEmpty();
        assertThat(OwnOutput.without(digest("--since", "2026-01-01"))).isEmpty();
    }

    @Test
    void aRangeLeavesOutWhatItUndidAndASessionMarksIt() {
        branch("topic");
        ClaudeTranscript session = caches(repository.claude());
        work.commit("Cache accounts\n\nEach request read the same rows of the database again.");
        retries(session);
        work.commit("Retry deliveries");
        String removal = remove("Cache.java", "Drop the cache");
        String mark = " [replaced in " + removal.substring(0, 7) + ": Drop the cache]\n";

        assertThat(digest("main..topic"))
                .contains(WHY_BACKOFF + "\n", ": Cache accounts" + mark)
                .doesNotContain(WHY_CACHE, "same rows");
        assertThat(digest(session.id)).contains(WHY_BACKOFF + "\n", "lookup" + mark, WHY_CACHE + " [replaced in ");
        assertThat(statement(WHY_CACHE, session.id).text("standing_commit")).isEqualTo(removal);
    }

    @Test
    @Tag("long")
    void whatWasReplacedAfterARangeStaysMarkedAndMarkdownWithholdsAnUnpushedSubject() {
        branch("topic");
        caches(repository.claude());
        work.commit("Cache accounts");
        String merge = merge("topic", "Merge branch 'topic'");
        String mark = "replaced in " + remove("Cache.java", "Drop the cache").substring(0, 7);

        assertThat(digest(merge)).contains(WHY_CACHE + " [" + mark, mark + ": Drop the cache]");
        assertThat(statement(WHY_CACHE, merge).text("standing")).isEqualTo("replaced");
        assertThat(digest(merge, "--markdown")).contains(mark).doesNotContain("Drop the cache");
    }

    @Test
    @Tag("long")
    void anUnmergedRangeIsJudgedAtItsEnd() {
        branch("topic");
        caches(repository.claude());
        work.commit("Cache accounts");
        work.later("switch", "--quiet", "main");

        assertThat(digest("main..topic")).contains(WHY_CACHE + "\n");
        assertThat(statement(WHY_CACHE, "main..topic").text("standing")).isEqualTo("stands");
    }

    @Test
    @Tag("long")
    void aFileIsToldAsItIsAndAWritersLineHasTheWorstStandingOfItsSources() {
        ClaudeTranscript session = works(repository.claude(), "Speed up the lookup", "Client.java", CACHE, WHY_CACHE);
        work.commit("Cache accounts");
        works(session, "Add retries to the webhook client", "Client.java", RETRY, WHY_BACKOFF);
        work.commit("Retry deliveries");

        assertThat(digest("--file", "Client.java")).contains(WHY_BACKOFF).doesNotContain(WHY_CACHE);
    }

    @Test
    @Tag("long")
    void withNoSessionsTheCommitsSpeakInRedactedAndInertWords() {
        repository.git("config", "rekal.redact", "hunter\\d+");
        branch("fix/hunter77");
        commitByHand(
                "Invoice",
                "Hold cents for hunter77\n\nIt fixes #12, since @ops saw <img src=x> on hunter77's invoice.");
        merge("fix/hunter77", "Merge branch 'fix/hunter77'");
        String reverted = commitByHand("Receipt", "Round receipts\n\n" + WHY_CENTS);
        work.later("revert", "--no-edit", reverted);

        assertThat(digest("HEAD~3..HEAD", "--markdown"))
                .contains("fixes `#12`", "`@ops`", "&lt;img", "Round receipts — **replaced in ")
                .doesNotContain("hunter77", WHY_CENTS);
        Json page = repository.json("digest", "HEAD~3..HEAD");
        assertThat(page.get("sessions").items()).isEmpty();
        assertThat(page.get("pieces").items())
                .map(piece -> piece.text("kind"))
                .containsExactly("merged", "commit", "commit");
        assertThat(page.get("messages").items()).singleElement().returns("stands", message -> message.text("standing"));
    }

    @Test
    @Tag("long")
    void aBranchCountsWhenItIsMergedAndAPullHidesNoBranch() {
        branch("old");
        commitByHand("Invoice", "Hold cents\n\n" + WHY_CENTS);
        work.pass(Duration.ofDays(7));
        branch("upstream");
        work.later("merge", "--quiet", "--no-ff", "--message", "Merge pull request #3 from acme/old", "old");
        merge("upstream", "Merge branch 'main' of example.com:acme/shop");
        repository.git("branch", "--delete", "old", "upstream");

        assertThat(digest("--since", "2026-02-05"))
                .contains("Branch old: Hold cents (#3)", WHY_CENTS)
                .doesNotContain("Begin", "Branch main");
    }

    @Test
    @Tag("long")
    void aCommitOutlivesARenameAndAMentionInARevertButNotABotsRemoval() {
        String renamed = commitByHand("Invoice", "Hold cents");
        work.type("Invoice", "final long amountsInCentsOfInvoice = Math.round(price * 100);\n");
        work.commit("Rename a variable");
        work.type("Cache.java", CACHE);
        String reverted = work.commit("Cache accounts");
        remove("Cache.java", "Revert \"Cache\"\n\nThis reverts commit " + reverted + ".\nSee " + renamed + ".");
        work.type("Retry.java", RETRY);
        work.commit("Retry deliveries");
        repository.git("rm", "--quiet", "Retry.java");
        work.later("commit", "--quiet", "--author", "tidy[bot] <tidy@example.com>", "--message", "Drop retries");

        assertThat(digest("HEAD~6..HEAD"))
                .contains("Hold cents\n", "Cache accounts [replaced in ", "Retry deliveries [replaced in ");
    }

    @Test
    @Tag("long")
    void aTimeIsJudgedOnEachBranchAndLeavesOutAnUnrelatedOne() {
        repository.git("branch", "dev");
        work.type("Cache.java", CACHE);
        work.commit("Cache accounts");
        remove("Cache.java", "Drop the cache");
        branch("draft");
        work.later("revert", "--no-edit", commitByHand("Invoice", "Hold cents\n\n" + WHY_CENTS));
        repository.git("switch", "--quiet", "--orphan", "site");
        commitByHand("Page", "Deploy the site");
        work.later("switch", "--quiet", "main");

        assertThat(digest("--since", "2026-01-01"))
                .contains("Cache accounts [replaced in ", WHY_CENTS + " [replaced in ")
                .doesNotContain("Deploy the site");
    }

    @Test
    @Tag("long")
    void aSquashedRangeIsMarkedOnceMainReplacesItAndNoUnpushedSubjectLeaves() {
        branch("topic");
        caches(repository.claude());
        work.commit("Cache accounts");
        work.later("switch", "--quiet", "main");
        repository.git("merge", "--quiet", "--squash", "topic");
        String squash = work.commit("Cache accounts (#1)");
        String mark = "replaced in " + remove("Cache.java", "Drop the cache").substring(0, 7);

        assertThat(digest("main~2..topic")).contains(WHY_CACHE + " [" + mark);
        assertThat(repository.rekal("export", squash).succeeded().out())
                .contains(mark)
                .doesNotContain("Drop the cache");
    }

    @Test
    @Tag("long")
    void aSecretInASubjectIsNeitherShownNorStored() {
        repository.git("config", "rekal.redact", "hunter\\d+");
        caches(repository.claude());
        work.commit("Cache accounts for hunter77");
        remove("Cache.java", "Drop the cache of hunter77\n\nNobody but hunter77 read it, so it only cost memory.");

        assertThat(digest("--since", "2026-01-01")
                        + repository.rekal("why", "Cache.java").out()
                        + repository.rekal("why", "--json", "Cache.java").out()
                        + repository.rekal("why", "HEAD").out()
                        + repository.rekal("search", "suspension").out())
                .contains("replaced in", "only cost memory")
                .doesNotContain("hunter77");
        assertThat(repository.everythingStored()).doesNotContain("hunter77");
    }

    @Test
    @Tag("long")
    void aBudgetHoldsAndWhatItLeavesOutIsCounted() {
        IntStream.range(0, 12)
                .forEach(number -> commitByHand("Part" + number, "Mend part " + number + " of the export"));

        assertThat(digest("HEAD~12..HEAD").lines().filter(line -> line.contains("Mend part")))
                .hasSize(12);
        for (String layout : List.of("--budget", "--markdown --budget")) {
            Output page = run(("HEAD~12..HEAD " + layout + " 60").split(" "));
            assertThat(page.out()).hasSizeLessThanOrEqualTo(240).contains("Mend part 11", "- Left out: ");
            assertThat(page.err()).contains("piece(s) of work are left out");
        }
    }
}
