package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Needs;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

/** The page tells what the commands and git tell, and each of its links leads to what it names. */
@Execution(ExecutionMode.SAME_THREAD)
@Tag("long")
@Needs({"chromium", "chromedriver"})
class PageAsCommandsIT {
    private static final String REASON =
            "We keep accounts for thirty seconds, because the bank allows two calls a minute.";
    private static final String FIRST_BLOCK = "if (first) {\n    ringTheFirstBell();\n}\n";
    private static final String SECOND_BLOCK = "if (second) {\n    ringTheSecondBell();\n}\n";

    @TempDir
    static Path directory;

    private static OpenPage page;
    private static ClaudeTranscript session;
    private static ClaudeTranscript ahead;
    private static String retry;
    private static String cache;
    private static String moved;
    private static String side;

    @BeforeAll
    static void open() {
        page = OpenPage.of(directory, PageAsCommandsIT::work);
    }

    private static void work(Installed sandbox) {
        sandbox.git("config", "user.name", "Zoë van Winter");
        Timeline timeline = new Timeline(sandbox);
        session = timeline.next(sandbox.claude()).human("Retry the webhooks that fail");
        timeline.writes(session, "Retry.java", Timeline.RETRY);
        timeline.writes(session, "gone.txt", "a line that the next commit but one deletes\n");
        retry = timeline.commit("Retry");
        timeline.next(session).human(REASON).assistant("I have read the code.");
        timeline.writes(session, "Cache.java", Timeline.CACHE);
        timeline.next(session).assistant("Two are left:\n\n3. the <b>third</b>\n7. the seventh");
        cache = timeline.commit("Cache");

        sandbox.git("mv", "Retry.java", "Again.java");
        sandbox.git("rm", "--quiet", "gone.txt");
        timeline.type("Again.java", Timeline.RETRY.replace("= 12", "= 14"));
        sandbox.git("add", ".");
        sandbox.git("update-index", "--add", "--cacheinfo", "160000," + retry + ",module");
        moved = timeline.later("commit", "--quiet", "--message", "Move");
        sandbox.git("mv", "Again.java", "Later.java");
        timeline.commit("Move again");

        sandbox.git("switch", "--quiet", "--create", "side");
        side = timeline.commit("Try something");
        sandbox.git("switch", "--quiet", "--detach", "main");
        ahead = timeline.next(sandbox.claude()).human("Go far ahead");
        ahead.response("long", 300, Map.of("type", "text", "text", "Going."));
        for (int number = 0; number < 9; number++) {
            String path = number == 0 ? "far/alone.txt" : "far/" + number + "/index.txt";
            timeline.writes(ahead, path, "the line of the remote commit number " + number + "\n");
            sandbox.git("update-ref", "refs/remotes/origin/main", timeline.commit("Ahead " + number));
        }
        sandbox.git("switch", "--quiet", "main");
        // This model has the least output, and the most tokens.
        Sandbox.write(
                session.file,
                Sandbox.unchecked(() -> Files.readString(session.file))
                        .replace("claude-test", "claude-reader")
                        .replace("\"input_tokens\":4", "\"input_tokens\":4000"));
    }

    @AfterAll
    static void close() {
        Optional.ofNullable(page).ifPresent(OpenPage::close);
    }

    /** Chromium's own window cannot be as narrow as a phone. */
    private static void narrowTo(int width) {
        page.browser()
                .driver()
                .executeCdpCommand(
                        "Emulation.setDeviceMetricsOverride",
                        Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    }

    private static String settled() {
        return page.find(".results[aria-busy=false]").getText();
    }

    @Test
    void theTimelineNamesBranchesAndKeepsItsSessionsWhenARemoteBranchIsFarAhead() {
        assertThat(page.open("timeline?limit=5")).contains("The commits of main");
        for (String commit : List.of(retry, cache)) {
            assertThat(page.texts("[data-sha='" + commit + "'] .chip"))
                    .containsExactly("made by Retry the webhooks that fail");
        }
        assertThat(page.texts(".branch")).containsExactly("on side");
        assertThat(page.texts("[data-sha='" + side + "'] .branch")).hasSize(1);
    }

    @Test
    void aDigestIsNarrowedOnlyByWhatWasTypedAndItsLinksMarkTheStatement() {
        assertThat(page.open("digest")).contains("The last week");
        assertThat(page.texts("form label > span")).contains("Since", "Author", "Budget in tokens");
        page.find("[name=target]").sendKeys(retry + "^..main", Keys.ENTER);
        assertThat(settled()).contains(REASON).doesNotContain("The last week");
        assertThat(page.texts(".kind")).contains("decision");

        page.find("[name=author]").sendKeys("nobody", Keys.ENTER);
        assertThat(settled()).doesNotContain(REASON);
        assertThat(page.open("digest?file=Cache.java&budget=2")).contains("a budget of 2 is too small");

        for (String field : List.of("about", "file")) {
            page.open("digest");
            page.find("[name=" + field + "]").sendKeys(field.equals("file") ? "Cache.java" : "the bank", Keys.ENTER);
            assertThat(settled()).contains(REASON).doesNotContain("The last week");
        }
        assertThat(page.open("digest?since=2026-03&until=2026-02")).contains("is after --until");

        page.open("digest?file=Cache.java&author=winter&budget=500");
        page.browser()
                .value("[...document.querySelectorAll('.digest p')].find(p => p.textContent.includes('the bank'))"
                        + ".querySelector('a').click()");
        page.awaitInView(".turn.linked mark");
        assertThat(page.texts("mark")).singleElement().asString().contains("because the bank allows");
    }

    @Test
    void aDigestNamesThePiecesOfWorkThatTheCommandHasRoomFor() {
        for (String budget : List.of("8", "2000")) {
            String told = page.sandbox()
                    .rekal("digest", cache + "..main", "--budget", budget)
                    .out();
            String shown = page.open("digest?target=" + cache + "..main&budget=" + budget);
            assertThat(shown.contains(moved.substring(0, 7)))
                    .isEqualTo(told.contains(moved.substring(0, 7)))
                    .isEqualTo(budget.equals("2000"));
        }
    }

    @Test
    void aSessionTellsItsFilesApartAndCountsTheCommitsThatItDoesNotList() {
        page.open("session?id=" + ahead.id);
        assertThat(page.texts("aside .file-link")).contains("alone.txt", "1/index.txt", "8/index.txt");
        assertThat(page.texts("main header .hash")).hasSize(8);
        assertThat(page.texts("main header .others")).containsExactly("and 1 more");
    }

    @Test
    void eachViewFitsAPhoneAndNamesItsControls() {
        try {
            narrowTo(390);
            for (String view : List.of(
                    "search?q=bank&author=winter",
                    "session?id=" + session.id,
                    "files",
                    "file?id=Cache.java",
                    "timeline",
                    "commit?id=" + moved,
                    "report?period=week",
                    "digest?target=" + cache)) {
                page.open(view);
                assertThat(page.browser()
                                .value("document.documentElement.scrollWidth <= document.documentElement.clientWidth"))
                        .as(view)
                        .isEqualTo("true");
                assertThat(page.browser().driver().findElements(By.cssSelector("input, select, button")))
                        .as(view)
                        .filteredOn(WebElement::isDisplayed)
                        .noneMatch(control -> control.getAccessibleName().isBlank());
            }
        } finally {
            page.browser().driver().executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
        }
    }

    @Test
    void aSessionHasTheCommandsFigureItsOwnNumbersAndAnOutlineInANarrowWindow() {
        page.open("session?id=" + session.id);
        assertThat(page.sandbox().rekal("show", session.id).out())
                .contains(page.find(".badge.alive").getText());
        assertThat(page.browser().value("[...document.querySelectorAll('.prose li')].map(item => item.value).join()"))
                .isEqualTo("3,7");
        assertThat(page.texts("aside a.file-link")).contains("Cache.java").doesNotContain("gone.txt");

        page.browser()
                .value("[...document.querySelectorAll('.digest p')].find(p => p.textContent.includes('the bank'))"
                        + ".querySelector('a').click()");
        assertThat(page.find(".turn.linked mark").getText()).contains("because the bank allows");

        try {
            narrowTo(960);
            page.browser().value("scrollTo(0, document.body.scrollHeight)");
            page.awaitInView(".outline-switch");
            page.find(".outline-switch").click();
            assertThat(page.find("aside").getText()).contains("We keep accounts", "Cache.java", "rekal resume");

            page.find("aside .anchor").click();
            assertThat(page.find(".turn.linked").getText()).contains("Retry the webhooks");
            assertThat(page.find("aside").getText()).doesNotContain("Cache.java");
        } finally {
            page.browser().driver().executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
        }
    }

    @Test
    void aSearchNamesTheQuotesCommitFindsANameAndSaysWhyItIsEmpty() {
        page.open("search?q=bank+allows+two+calls&author=Zo%C3%AB+Winter");
        assertThat(page.texts(".result .hash")).containsExactly(cache.substring(0, 7));
        assertThat(page.open("search?q=move+again")).containsSubsequence("Move again", "dev@example.com");
        for (String name : List.of("zoë", "WINTER", "van win", "Winter, Zoë")) {
            assertThat(page.sandbox().rekal("search", "--author", name).out()).contains("Retry the webhooks");
        }
        assertThat(page.sandbox().rekal("search", "--author", "Zoë Summer").out())
                .isEmpty();

        for (List<String> filters : List.of(List.of("since=2026-06"), List.of("since=2026-03", "until=2026-02"))) {
            String[] command = ("search --" + String.join(" --", filters)).split(" ");
            List<String> told = page.sandbox()
                    .rekal(command)
                    .err()
                    .replace("rekal: ", "")
                    .lines()
                    .toList();
            assertThat(told).isNotEmpty().noneMatch(line -> line.startsWith("nothing found"));
            String shown = page.open("search?" + String.join("&", filters));
            told.forEach(line -> assertThat(shown).containsIgnoringCase(line));
        }
    }

    @Test
    void aRenameAndALinesOriginAreToldAndNoLinkIsDead() {
        page.open("commit?id=" + moved);
        assertThat(page.texts(".source summary"))
                .containsExactly(
                        "Again.java+1−1renamed from Retry.java", "gone.txt+0−1deleted", "module+1−0newsubmodule");
        assertThat(page.texts(".added:has(a) .code")).singleElement().asString().contains("= 14");

        page.find(".added a").click();
        assertThat(page.find(".why:has(.close)").getText())
                .contains("Grew from a line of " + retry.substring(0, 7), "wrote an earlier form");

        page.open("file?id=Retry.java&at=" + retry);
        page.find("a.now").click();
        page.browser().await("document.querySelector('h1')?.textContent === 'Later.java'");

        assertThat(page.open("file?id=gone.txt&at=" + retry))
                .contains("not in the work tree")
                .doesNotContain("As it is now");
    }

    @Test
    void aBraceOrABlankLineIsFoundAgainOrNotAtAll() {
        Path file = Sandbox.write(page.sandbox().folder.resolve("Bells.java"), FIRST_BLOCK + "\n" + SECOND_BLOCK);
        page.sandbox().rekal("freeze", "-m", "Bells").succeeded();
        page.open("file?id=Bells.java");
        Sandbox.write(file, "\n// one\n\n// two\n" + FIRST_BLOCK + "\n" + SECOND_BLOCK);
        page.find("#line-4").click();
        page.find("a.reload").click();
        assertThat(page.find(".why:has(h2)").getText()).contains("line 8", "blank");

        Sandbox.write(file, SECOND_BLOCK);
        page.open("timeline");
        page.find(".entry.frozen a").click();
        page.shown("snapshot");
        page.find("a.number[href$='line=7']").click();
        assertThat(page.find(".why:has(h2)").getText()).contains("line 3");

        page.browser().driver().navigate().back();
        page.find("a.number[href$='line=3']").click();
        assertThat(page.shown("file")).contains("That line has changed since");
        assertThat(page.texts(".line.linked")).isEmpty();
    }

    @Test
    void theReportNamesItsBranchTakesANameAndLinksOnlyWhatOpens() {
        assertThat(page.open("report?author=Zo%C3%AB")).contains("The work of dev@example.com", "The history of main");
        assertThat(page.texts(".absent")).contains("gone.txt");
        assertThat(page.texts("a.file-link")).contains("Cache.java").doesNotContain("gone.txt");
        assertThat(page.texts("figure:last-of-type .bar > :first-child"))
                .containsExactly("claude-reader", "claude-test");
    }

    @Test
    void aShareOnAHalfIsRoundedAsTheCommandRoundsIt(@TempDir Path elsewhere) {
        try (OpenPage other = OpenPage.of(elsewhere, sandbox -> {
            Timeline timeline = new Timeline(sandbox);
            timeline.writes(timeline.next(sandbox.claude()).human("Write the list"), "list.txt", lines("written", 29));
            timeline.type("typed.txt", lines("typed", 171));
            timeline.commit("Lists");
        })) {
            other.open("report");
            String share = other.texts(".tile strong").get(3);
            assertThat(share).isIn("14%", "15%");
            assertThat(other.sandbox().rekal("report").out()).contains(share);
        }
    }

    private static String lines(String how, int count) {
        return IntStream.range(0, count)
                .mapToObj(number -> "this is the " + how + " line number " + number + "\n")
                .collect(Collectors.joining());
    }
}
