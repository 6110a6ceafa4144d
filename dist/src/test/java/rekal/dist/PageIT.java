package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Needs;

/** The installed page in a headless Chromium. */
@Execution(ExecutionMode.SAME_THREAD)
@Tag("long")
@Needs({"chromium", "chromedriver"})
class PageIT {
    private static final String HOSTILE =
            "<script>document.title='run'</script> <img src=x onerror=\"document.title='run'\"> [click](javascript:alert(1)) ![pixel](http://127.0.0.1:9/pixel.png)";
    private static final String NAMES = "pkg/__init__.py, src/*.js and lib/*.js, 2*3*4";
    private static final String CODE = "// <b>not bold</b>\nint attemptsBeforeGivingUpForGood = 12;\n";

    @TempDir
    static Path directory;

    private static ClaudeTranscript lengthy;
    private static ClaudeTranscript reading;
    private static OpenPage page;
    private static String address;
    private static ChromeDriver browser;

    @BeforeAll
    static void open() {
        page = OpenPage.of(directory, PageIT::work);
        page.sandbox().rekal("freeze", "-m", "A first try").succeeded();
        address = page.address();
        browser = page.browser().driver();
    }

    private static void work(Installed sandbox) {
        ClaudeTranscript session = sandbox.claude();
        session.time = Instant.now().minusSeconds(60);
        session.human("Give the zeppelin twelve attempts in __init__.py. " + HOSTILE)
                .edit(sandbox.folder.resolve("Retry.java"), CODE)
                .assistant("**Twelve** attempts, because support promises delivery within the hour.\n\n```html\n"
                        + HOSTILE + "\n```\n\n" + HOSTILE);
        lengthy = sandbox.claude();
        IntStream.range(0, 1000)
                .forEach(step -> lengthy.human("Step " + step)
                        .assistant("It is done.\n\n" + "- one more point\n".repeat(step % 20)));
        reading = sandbox.claude().human("Tidy the kiln");
        reading.failing("make kiln", "Exit code 2\nerror: the kiln is cold")
                .result(
                        reading.call("Bash", "command", "rm -r kiln"),
                        "The user doesn't want to proceed with this tool use.",
                        true)
                .shell("cat <<END\nquince\nEND", "quince")
                .shell("echo " + "ember ".repeat(400), "")
                .assistant("See " + NAMES + " for that.")
                .assistant("One more step of the plan.\n\n".repeat(150)
                        + "Then we switch to marzipan folders, counted from zero.\n\n"
                        + "And a last step.\n\n".repeat(50));
        sandbox.git("commit", "--allow-empty", "--message", "By hand");
        sandbox.commitText("Retry.java", CODE);
    }

    @AfterAll
    static void close() {
        Optional.ofNullable(page).ifPresent(OpenPage::close);
    }

    private static WebElement find(String selector) {
        return page.find(selector);
    }

    private static void assertOnlyText() {
        assertThat(
                        browser.executeScript(
                                "return document.querySelectorAll('main :is(script, img, b:not(.call b), [href^=javascript])').length"))
                .isEqualTo(0L);
        assertThat(browser.getTitle()).endsWith("rekal");
        assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
    }

    @Test
    void fromASearchToATurnToItsCommitToALinesWhy() {
        browser.get(address);
        find("input.query").sendKeys("zeppelin");
        Installed.await(
                "the word is marked",
                () -> "zeppelin"
                        .equals(browser.executeScript(
                                "return document.querySelector('[aria-busy=false] mark')?.textContent")));
        assertOnlyText();
        find("input.query").sendKeys(Keys.ARROW_DOWN);
        browser.switchTo().activeElement().sendKeys(Keys.ENTER);

        assertThat(find(".turn.linked").getText()).contains(HOSTILE);
        assertThat(find(".turn.linked").getText()).contains("__init__.py");
        assertThat(find("#turn-1 strong").getText()).isEqualTo("Twelve");
        assertThat(find("#turn-1 pre:has(.hljs-name)").getText()).isEqualTo(HOSTILE);
        find(".calls summary").click();
        assertThat(find(".call").getText()).isEqualTo("Write Retry.java");
        assertOnlyText();

        find(".event.made").click();
        assertThat(find("main.commit .added").getText()).contains("<b>not bold</b>");
        find(".added + .added a").click();
        assertThat(find(".why:has(.card.reason)").getText()).contains("support promises delivery");
        assertThat(find(".line.linked").getText()).contains("attemptsBeforeGivingUpForGood");
        assertOnlyText();
    }

    @Test
    void aLongSessionOpensAtTheLinkedTurn() {
        browser.get(address + "#/session?id=" + lengthy.id + "&turn=1700");
        assertThat(find(".turn.linked").getText()).contains("Step 850");
        assertThat(((Number)
                                browser.executeAsyncScript(
                                        "setTimeout(() => arguments[0](document.querySelector('.linked').getBoundingClientRect().top), 300)"))
                        .intValue())
                .isBetween(40, 200);
    }

    @Test
    void aDigestLeadsToItsTurnsAndIsOfferedAsMarkdown() {
        browser.get(address + "#/digest?target=HEAD");
        assertThat(find("main.digest .card").getText()).contains("support promises delivery");
        assertOnlyText();
        find("button.more").click();
        assertThat(find("textarea").getDomProperty("value")).contains("### Goals", "support promises delivery");
        find("main.digest .card a").click();
        assertThat(find(".turn.linked").getText()).contains("Give the zeppelin");
    }

    @Test
    void theTimelineAndTheReportShow() {
        browser.get(address + "#/timeline");
        assertThat(find(".entry.plain").getText()).contains("By hand");
        find(".entry.frozen a").click();
        assertThat(find("main.snapshot h1").getText()).isEqualTo("A first try");
        find("body").sendKeys("4");
        assertThat(find(".tiles").getText()).contains("100%");
        assertOnlyText();
    }

    @Test
    void filtersAreReadAsTheCommandLineReadsThem() {
        for (String file : List.of("./Retry.java", page.sandbox().folder + "/Retry.java", "Retry.java%20")) {
            assertThat(page.open("search?file=" + file)).contains("1 session", "zeppelin");
        }
        for (String filter : List.of("state=dead", "since=abc", "source=clod")) {
            String refusal = page.sandbox().rekal("search", "--" + filter).err();
            assertThat(page.open("search?" + filter)).contains(refusal.strip().replace("rekal: ", ""));
        }
        assertThat(browser.manage().logs().get("browser").getAll())
                .hasSize(3)
                .allMatch(entry -> entry.getMessage().contains("400"));
        assertThat(page.open("search?since=2026-02-01&until=2026-02-02"))
                .contains("2 sessions")
                .doesNotContain("zeppelin");
    }

    @Test
    void enterWaitsForTheWholeTextAndTheQuoteOpensInViewAndMarked() {
        page.open("search");
        find("input.query").sendKeys("marzipan folders", Keys.ENTER);
        assertThat(find("a.quote:focus").getText()).contains("marzipan");
        page.browser().press(Keys.ENTER);
        page.awaitInView(".turn.linked mark");
        assertThat(String.join("", page.texts("mark"))).contains("switch to marzipan folders");

        page.open("search?q=quince");
        find("a.quote").click();
        page.awaitInView(".calls[open] mark");
    }

    @Test
    void thePlaceAndTheKeyboardSurviveBackAndReload() {
        page.open("search?q=zeppelin");
        String quote = find("a.quote").getText();
        find("a.quote").click();
        page.shown("session");
        browser.navigate().back();
        assertThat(find("a.quote:focus").getText()).isEqualTo(quote);

        page.open("session?id=" + lengthy.id);
        page.browser().value("document.getElementById('turn-900').scrollIntoView({block: 'center'})");
        page.browser().await("history.state?.place?.scroll > 1000");
        page.awaitInView("#turn-900");
        browser.navigate().refresh();
        page.shown("session");
        page.awaitInView("#turn-900");
        assertThat(page.texts(".turn.linked")).isEmpty();
    }

    @Test
    void callsShowTheirOutcomeTheirLinesAndWhereTheyAreCut() {
        page.open("session?id=" + reading.id);
        find(".calls summary").click();
        find(".call");

        assertThat(find(".calls summary").getText()).contains("4 tool calls", "1 failed", "1 refused");
        assertThat(page.texts(".call"))
                .satisfiesExactly(
                        call -> assertThat(call).contains("failed make kiln", "the kiln is cold"),
                        call -> assertThat(call).contains("refused rm -r kiln"),
                        call -> assertThat(call).isEqualTo("Bash cat <<END\nquince\nEND"),
                        call -> assertThat(call).endsWith("…"));
        assertThat(find(".call:nth-child(3)").getText()).hasLineCount(3);
    }

    @Test
    void markdownEatsNoCharacterOfANameAndAMissingTurnIsNamed() {
        assertThat(page.open("session?turn=999&id=" + reading.id)).contains(NAMES, "no turn 999");
    }
}
