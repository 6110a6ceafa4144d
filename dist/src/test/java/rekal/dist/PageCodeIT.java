package rekal.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Needs;
import rekal.testkit.Sandbox;

/** The page's files, diffs, timeline and report, on a history with all that has misled them. */
@Execution(ExecutionMode.SAME_THREAD)
@Tag("long")
@Needs({"chromium", "chromedriver"})
class PageCodeIT {
    private static final String LIMIT = "int attemptsBeforeGivingUpForGood = 12;\n";
    private static final String PAUSE = "long pauseBetweenTwoAttemptsInSeconds = 30;\n";
    private static final List<String> ODD_NAMES = List.of("say \"hi\".js", "plan b/notes.txt", "x.js:3");
    private static final int OLD_COMMITS = 5200;

    @TempDir
    static Path directory;

    private static OpenPage page;
    private static String first;
    private static String large;
    private static String odd;
    private static String merge;

    @BeforeAll
    static void open() {
        page = OpenPage.of(directory, PageCodeIT::work);
    }

    private static void work(Installed sandbox) {
        importOldCommits(sandbox);
        first = written(
                sandbox,
                "Limit the attempts",
                "Retry.java",
                LIMIT,
                "Twelve, because support promises delivery within the hour.");
        sandbox.git("rm", "--quiet", "Retry.java");
        sandbox.commitText("Other.java", "// by hand\n");

        sandbox.git("switch", "--quiet", "--create", "side");
        written(
                sandbox,
                "Pause between attempts",
                "Pause.java",
                PAUSE,
                "Thirty, because the bank allows two calls a minute.");
        sandbox.git("switch", "--quiet", "main");
        sandbox.git("merge", "--quiet", "--no-ff", "side");
        merge = sandbox.git("rev-parse", "HEAD");

        Sandbox.write(sandbox.folder.resolve("z-last.txt"), "one\ntwo\n");
        sandbox.git("add", ".");
        large = written(
                sandbox,
                "Write the table",
                "table.txt",
                IntStream.range(0, 25_000)
                        .mapToObj(row -> "the row of the large table whose number is " + row + "\n")
                        .collect(Collectors.joining()),
                "It is written.");

        ODD_NAMES.forEach(name -> Sandbox.write(sandbox.folder.resolve(name), "the text of " + name + "\n"));
        sandbox.run("ln", "-s", "Other.java", "link").succeeded();
        sandbox.git("add", ".");
        odd = sandbox.commit("deleted.txt");
        sandbox.run("rm", "deleted.txt").succeeded();
    }

    /** Over fourteen months, so that the report has more periods than can carry a number. */
    private static void importOldCommits(Installed sandbox) {
        long start = ZonedDateTime.now(ZoneOffset.UTC).minusMonths(15).toEpochSecond();
        Sandbox.write(
                sandbox.root.resolve("commits"),
                IntStream.range(0, OLD_COMMITS)
                        .mapToObj(number -> "commit refs/heads/main\ncommitter Dev <dev@example.com> "
                                + (start + number * 7000L) + " +0000\ndata <<END\nOld commit " + number + ".\nEND\n")
                        .collect(Collectors.joining()));
        sandbox.run("sh", "-c", "git fast-import --quiet <../commits").succeeded();
    }

    private static String written(Installed sandbox, String prompt, String file, String text, String answer) {
        ClaudeTranscript session = sandbox.claude();
        session.time = Instant.now().minusSeconds(60);
        session.human(prompt).edit(sandbox.folder.resolve(file), text).assistant(answer);
        return sandbox.commitText(file, text);
    }

    @AfterAll
    static void close() {
        Optional.ofNullable(page).ifPresent(OpenPage::close);
    }

    @Test
    void aLineOfAnOldDiffIsExplainedAsOfItsCommitThoughItsFileIsGone() {
        page.open("commit?id=" + first);
        page.find(".added a").click();

        assertThat(page.find(".why:has(.card.reason)").getText()).contains("support promises delivery");
        assertThat(page.shown("file")).contains("As it was at " + first.substring(0, 7));
    }

    @Test
    void aFileThatChangedOnDiskIsReloadedAtTheLineThatWasClicked() {
        page.open("file?id=Pause.java");
        Sandbox.write(page.sandbox().folder.resolve("Pause.java"), "// typed above\n" + PAUSE);
        page.find("#line-1").click();
        page.find(".why a.reload").click();

        assertThat(page.find(".why:has(.card.reason)").getText()).contains("line 2", "two calls a minute");
    }

    @Test
    void aLargeDiffHasGitsCountsAndALargeFileOpens() {
        assertThat(page.open("commit?id=" + large)).contains("2 files changed");
        assertThat(page.texts(".source summary")).containsExactly("table.txt+25000−0new", "z-last.txt+2−0new");

        page.open("file?id=table.txt&line=25000");
        assertThat(page.find(".why:has(.card)").getText()).contains("Write the table");
        page.awaitInView("#line-25000");
    }

    @Test
    void oddNamesOpenAndWhatCannotIsSaidTruly() {
        page.open("commit?id=" + odd);
        assertThat(page.texts(".source .path")).containsAll(ODD_NAMES);
        for (String name : ODD_NAMES) {
            page.open("file?line=1&id=" + URLEncoder.encode(name, UTF_8));
            assertThat(page.find(".why:has(.hash)").getText()).contains(odd.substring(0, 7));
            assertThat(page.find(".line.linked").getText()).contains("the text of " + name);
        }
        page.open("files");
        assertThat(page.texts("a.row")).containsAll(ODD_NAMES).doesNotContain("deleted.txt", "link");
        assertThat(page.open("file?id=Other.java&line=9")).contains("There is no line 9");
    }

    @Test
    void theTimelineHasAMergesSessionsMarksWhatWasAmendedAndRefreshes() {
        page.open("timeline");
        assertThat(page.find("[data-sha='" + merge + "'] .chip").getText()).contains("Pause between attempts");

        String amended =
                written(page.sandbox(), "Add a note", "note.txt", "a note that is long enough to count\n", "Added.");
        page.sandbox().rekal("log").succeeded();
        page.sandbox().git("commit", "--quiet", "--amend", "--message", "Worded anew");
        page.find("nav a[aria-current=page]").click();

        assertThat(page.find("[data-sha='" + amended + "'] .badge.replaced").getText())
                .isEqualTo("replaced");
        assertThat(page.texts(".entry:not(.gone) a.stop")).contains("Worded anew");

        page.sandbox().git("reflog", "expire", "--expire=now", "--all");
        page.sandbox().git("prune");
        page.open("timeline");
        assertThat(page.texts("[data-sha='" + amended + "'] span.title"))
                .containsExactly("A commit that git no longer has");
    }

    @Test
    void theOldestCommitCanBeReachedAndTheReportHasAnAxis() {
        assertThat(page.open("timeline?limit=3200")).doesNotContain("Old commit 0.");
        page.browser().value("document.querySelector('button.more').click()");
        page.browser().await("document.querySelector('main').textContent.includes('Old commit 0.')");

        page.open("report");
        assertThat(page.texts("figure:first-of-type .column")).hasSizeGreaterThan(12);
        assertThat(page.texts("figure:first-of-type .axis span"))
                .hasSize(3)
                .endsWith("0")
                .doesNotHaveDuplicates();
    }
}
